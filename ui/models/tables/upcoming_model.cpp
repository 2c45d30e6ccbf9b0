#include "ui/models/tables/upcoming_model.h"

#include "ui/models/tables/jobs_model.h"
#include "ui/models/text/words.h"

namespace solocron::ui {
namespace {

/// Its first firing that no pause covers. That of a `@delay` job is the earliest that it can be.
std::optional<Instant> firingToCome(const client::JobStatus& job) {
    if (job.state == client::JobState::Retired || !job.nextAt || (job.pause && !job.pause->until)) {
        return {};
    }
    if (!job.pause || *job.nextAt >= *job.pause->until) {
        return job.nextAt;
    }
    const Schedule& schedule = job.definition->schedule;
    return schedule.fixedDelay() ? job.pause->until : schedule.next(*job.pause->until - 1ms);
}

} // namespace

UpcomingModel::UpcomingModel(const Clock& clock, const JobsModel& jobs)
    : RowModel({{"When", 110}, {"Job", 170}}, clock), jobs_(jobs) {}

void UpcomingModel::reviewJobs(const QSet<QString>& names) {
    std::vector<UpcomingRow> changed;
    QStringList removed;
    for (const QString& name : names) {
        const client::JobStatus* job = jobs_.find(name);
        const std::optional<Instant> at = job != nullptr ? firingToCome(*job) : std::nullopt;
        const UpcomingRow* shown = find(name);
        if (!at || *at > now() + horizon) {
            removed.append(name);
        } else if (shown == nullptr || shown->at != *at) {
            changed.push_back({name, *at});
        }
    }
    merge(std::move(changed), removed);
}

void UpcomingModel::setWaitingRuns(const std::vector<Run>& runs) {
    const QStringList earlier = std::exchange(waiting_, {});
    std::vector<UpcomingRow> rows;
    for (const Run& run : runs) {
        if (const Instant at = run.readyAt.value_or(run.scheduledAt); at > now() && at <= now() + horizon) {
            waiting_.append(keyOf(rows.emplace_back(UpcomingRow{run.job, at, run})));
        }
    }
    merge(std::move(rows), earlier);
}

QString UpcomingModel::laterFiringsText(const UpcomingRow& row) const {
    const client::JobStatus* job = jobs_.find(row.job);
    if (job == nullptr || job->state == client::JobState::Unserved) {
        return "no node can take it";
    }
    if (const std::optional<Duration> delay = job->definition->schedule.fixedDelay()) {
        return "then " + lengthText(*delay) + " after each run";
    }
    const auto later = job->definition->schedule.between(std::max(row.at, now()) + 1ms, now() + horizon);
    return later ? "then " + countText(later->count, "more firing") : "once";
}

Cell UpcomingModel::cell(const UpcomingRow& row, int column) const {
    if (column == TimeColumn) {
        return {timeText(row.at, now()), row.at > now() ? relativeText(row.at, now()) : "due"};
    }
    return {.text = oneLine(row.job),
            .detail = row.run ? dotted({"queued", circumstanceText(*row.run), oneLine(row.run->key)})
                              : laterFiringsText(row),
            .strong = true};
}

SortKey UpcomingModel::sortKey(const UpcomingRow& row, int column) const {
    return column == TimeColumn ? SortKey{epochMs(row.at)} : SortKey{0, row.job.toCaseFolded()};
}

} // namespace solocron::ui
