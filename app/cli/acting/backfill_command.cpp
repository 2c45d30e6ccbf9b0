#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/listing.h"
#include "cli/shared/progress.h"
#include "client/diagnosis/wording.h"

namespace solocron::cli {
namespace {

struct BackfillOptions {
    QString job;
    std::optional<When> from;
    std::optional<When> to;
    bool noWait = false;
};

bool awaitBackfill(Console& console, const std::vector<Run>& runs) {
    Progress progress(console, runs);
    // Each look reads the whole queue.
    awaitInRedis(console, runs.size() < 500 ? 200ms : 2000ms, [&] {
        const std::vector<Run> ended = progress.update();
        for (const Run& run : ended) {
            printLine(shownTime(run.scheduledAt) + "  " + runSummary(run));
        }
        if (!ended.empty()) {
            printNotice(QString("%1 of %2 done").arg(progress.count(client::isFinal)).arg(runs.size()));
        }
        progress.explainDelay();
        return progress.isOver();
    });
    const qint64 succeeded = progress.count(Progress::isSuccess);
    printLine(QString("%1 of %2 succeeded").arg(succeeded).arg(client::counted(std::ssize(runs), "run")));
    return succeeded == std::ssize(runs);
}

void backfillJob(Console& console, const BackfillOptions& options) {
    const Instant now = blockOn(console.now());
    const std::vector<Run> runs =
        blockOn(console.backfill(options.job, options.from->at(now), options.to->at(now)));
    if (runs.empty()) {
        printLine(options.job + ": no firing falls in that time");
        return;
    }
    printLine(QString("%1: queued %2, for the firings from %3 to %4")
                  .arg(options.job, client::counted(std::ssize(runs), "run"),
                       shownTime(runs.front().scheduledAt), shownTime(runs.back().scheduledAt)));
    if (blockOn(console.job(options.job)).pause) {
        printNotice("the job is paused, so they start once it is resumed");
    } else if (!options.noWait) {
        printNotice(
            QString("they go on if you interrupt this; `solocron cancel %1` drops them").arg(options.job));
        if (!awaitBackfill(console, runs)) {
            throw Exit{1};
        }
    }
}

constexpr const char* backfillDetails =
    R"(Each run has its own scheduled time, and goes after the job's other runs. A firing that meets one waits for it, for up to max_late. The jobs that run after this one follow, once for each firing. A backfill that would not fit in the job's queue is refused whole.

It exits with 1 unless every run succeeds. For a paused job, it returns once the runs are queued.)";

void addBackfillCommand(CLI::App& app) {
    const auto options = std::make_shared<BackfillOptions>();
    CLI::App& command = addCommand(app, "backfill", "Run past firings in order, up to 10,000 runs at a time",
                                   "solocron backfill nightly-report --from 2027-01-01 --to 2027-01-08\n"
                                   "solocron backfill hourly-sync --from 6h --to now --no-wait");
    addDetails(command, backfillDetails);
    addText(command, "JOB", options->job, "The job's name")->required();
    addWhen(command, "--from", options->from, "The earliest firing, included, as 2027-01-01 or 6h")
        ->required();
    addWhen(command, "--to", options->to, "The latest, included; may be now")->required();
    addFlag(command, "--no-wait", options->noWait, "Queue the runs and return, without showing progress");
    runWithConsole(command, [options](Console& console) { backfillJob(console, *options); });
}

const Registration backfillCommand(Topic::Acting, addBackfillCommand);

} // namespace
} // namespace solocron::cli
