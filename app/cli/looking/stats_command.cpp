#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/listing.h"
#include "client/diagnosis/wording.h"
#include "client/lookup/day_stats.h"

namespace solocron::cli {
namespace {

using client::DayStats;

struct StatsOptions {
    QString job;
    std::optional<int> days;
    bool json = false;
};

/// Successes and failures have columns of their own, and the rarer outcomes share the last.
QStringList statsRow(const DayStats& stats) {
    const auto cell = [](std::optional<Duration> length) {
        return length ? client::roughly(*length) : QString();
    };
    QStringList others;
    for (size_t index = 2; index < stats.counts.size(); ++index) {
        if (stats.counts.at(index) > 0) {
            others += QString("%1 %2").arg(stats.counts.at(index)).arg(nameOf(DayStats::outcomes.at(index)));
        }
    }
    return {stats.date(),
            stats.job,
            QString::number(stats.counts[0]),
            QString::number(stats.counts[1]),
            cell(stats.median),
            cell(stats.p95),
            cell(stats.longest),
            others.join(", ")};
}

void listStats(Console& console, const StatsOptions& options) {
    const QStringList jobs = options.job.isEmpty() ? QStringList() : QStringList{options.job};
    const std::vector<DayStats> days =
        blockOn(console.stats(jobs, options.days.value_or(DayStats::daysKept)));
    if (options.json) {
        printJson(days, client::dayStatsToJson);
    } else {
        printRows(days, {"DAY", "JOB", "SUCCEEDED", "FAILED", "MEDIAN", "P95", "LONGEST", "OTHERS"}, statsRow,
                  "no outcomes were counted on those days");
    }
}

constexpr const char* statsDetails =
    R"(The counts are kept apart from the records, so keep_runs does not shorten them; a small --history-limit may. Each attempt at each part counts once, and so does each firing that did not run.

With --json, each has these fields.
  job, day                    The UTC day on which the outcome was recorded
  succeeded, failed           Counts, like timed_out, cancelled, lost, skipped and missed
  median_ms, p95_ms           Of all runs whose end is known, within 5% or 1 ms
  longest_ms                  Exact)";

void addStatsCommand(CLI::App& app) {
    const auto options = std::make_shared<StatsOptions>();
    CLI::App& command = addCommand(app, "stats", "Count outcomes and durations by day, for 90 days",
                                   "solocron stats nightly-report\nsolocron stats --days 1 --json");
    addDetails(command, statsDetails);
    addText(command, "JOB", options->job, "By default, every job");
    addNumber(command, "--days", options->days, 1, DayStats::daysKept,
              "This many UTC days, today included (default: 90)");
    addJsonFlag(command, options->json);
    runWithData(command, [options](Console& console) { listStats(console, *options); });
}

const Registration statsCommand(Topic::Looking, addStatsCommand);

} // namespace
} // namespace solocron::cli
