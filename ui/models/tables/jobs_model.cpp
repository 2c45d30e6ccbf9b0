#include "ui/models/tables/jobs_model.h"

#include "base/text.h"
#include "client/activity.h"
#include "ui/models/tables/runs_model.h"
#include "ui/models/text/words.h"

namespace solocron::ui {
namespace {

using client::JobState;
using client::JobStatus;

/// A cursor is always a little behind while its firing is being claimed.
constexpr Duration lateAfter = 3s;
constexpr int mostJobsWithRecentRuns = 600;

Cell nextCell(const JobStatus& job, Instant now) {
    if (job.state == JobState::Paused && job.pause) {
        const QString until = job.pause->until ? "until " + timeText(*job.pause->until, now) : QString();
        return {"Paused", dotted({until, oneLine(job.pause->reason)}), {Glyph::Pause, Tone::Warning}, true};
    }
    if (job.state != JobState::Active) {
        const Look look =
            job.state == JobState::Retired ? Look{Glyph::Slash, Tone::Muted} : Look{Glyph::Alert, Tone::Bad};
        return {capitalised(client::nameOf(job.state)), oneLine(job.reason), look, true};
    }
    if (job.health == Health::Stuck) {
        return {"Stuck", oneLine(job.healthReason), lookOf(job.health), true};
    }
    if (job.health == Health::Blocked) {
        return {"Blocked", "by " + oneLine(job.causeJob), lookOf(job.health), true};
    }
    if (!job.nextAt) {
        return {job.schedule.isEmpty() ? "–" : "Never", {}, {Glyph::None, Tone::Muted}, true};
    }
    if (job.definition->schedule.fixedDelay() && !job.running.empty()) {
        return {"After this run", {}, {Glyph::None, Tone::Muted}, true};
    }
    const QString time = timeText(*job.nextAt, now);
    if (now - *job.nextAt > lateAfter) {
        return {tickingText(now - *job.nextAt) + " late", time, {Glyph::Alert, Tone::Warning}, true};
    }
    return {*job.nextAt > now ? relativeText(*job.nextAt, now) : "now", time};
}

Cell holderCell(const JobStatus& job, Instant now) {
    const QString queued = job.queued > 0 ? numberText(job.queued) + " queued" : QString();
    if (job.running.empty()) {
        return job.queued > 0 ? Cell{queued, {}, lookOf(Outcome::Queued)}
                              : Cell{"–", {}, {Glyph::None, Tone::Muted}, true};
    }
    QStringList nodes;
    for (const Run& run : job.running) {
        nodes.append(run.node);
    }
    nodes.removeDuplicates();
    const Run& oldest = job.running.front();
    const bool isSlow = job.health == Health::Slow;
    const QString what =
        job.running.size() > 1 ? countText(qint64(job.running.size()), "run") : circumstanceText(oldest);
    return {nodes.size() > 1 ? countText(nodes.size(), "node") : oneLine(nodes.first()),
            dotted({tickingText(lengthOf(oldest, now).value_or(0ms)), isSlow ? "slow" : "", what, queued}),
            isSlow ? lookOf(job.health) : lookOf(Outcome::Running), true};
}

Cell lastCell(const JobStatus& job, Instant now) {
    Cell cell = lastOutcomeCell(job.last, now);
    if (!job.last && !job.running.empty()) {
        cell.text = "None has ended yet";
    }
    if (job.overdue) {
        cell.text = job.failing ? cell.text + ", overdue" : "Overdue";
        cell.detail =
            job.succeededAt ? "succeeded " + relativeText(*job.succeededAt, now) : "never succeeded";
        cell.look = job.failing ? cell.look : Look{Glyph::Clock, Tone::Bad};
        cell.tinted = true;
    }
    return cell;
}

} // namespace

QString scheduleText(const JobStatus& job) {
    const Job& definition = *job.definition;
    const QString after = definition.after.isEmpty() ? QString() : "after " + definition.after.join(" and ");
    if (job.schedule.isEmpty()) {
        return after.isEmpty() ? "When triggered" : oneLine(capitalised(after));
    }
    const QString words = definition.schedule.describe();
    const bool needsZone = definition.schedule.dependsOnZone() && !words.contains(job.zone);
    return oneLine(dotted({words, needsZone ? job.zone : QString(), after}));
}

QString pauseText(const client::Pause& pause, Instant now) {
    return "paused" + (pause.by.isEmpty() ? QString() : " by " + pause.by) + " since " +
           timeText(pause.from, now) + (pause.until ? ", until " + timeText(*pause.until, now) : QString()) +
           (pause.reason.isEmpty() ? "." : ": " + pause.reason);
}

JobsModel::JobsModel(const Clock& clock)
    : RowModel({{"Job", 205},
                {"Next firing", 125},
                {"Running on", 125},
                {"Last outcome", 175},
                {"Recent runs", 150}},
               clock) {}

void JobsModel::setFilter(std::optional<Concern> filter) {
    filter_ = filter;
    refilter();
}

std::optional<QStringList> JobsModel::namesLike(const QString& text) const {
    const QString typed = text.trimmed();
    if (typed.isEmpty() || find(typed) != nullptr) {
        return typed.isEmpty() ? QStringList() : QStringList{typed};
    }
    QStringList names;
    forEach([&](const JobStatus& job) {
        if (job.name.contains(typed, Qt::CaseInsensitive)) {
            names.append(job.name);
        }
    });
    return names.isEmpty() ? std::nullopt : std::optional(names);
}

bool JobsModel::keepRecentRuns(const QString& job) {
    if (recent_.contains(job)) {
        return false;
    }
    if (recent_.size() >= mostJobsWithRecentRuns) {
        forgetRecentRuns();
    }
    recent_.insert(job, {});
    return true;
}

void JobsModel::addRecentRuns(const std::vector<Run>& runs) {
    for (const Run& run : runs) {
        const auto kept = recent_.find(run.job);
        if (kept == recent_.end() || !client::isFinal(run.outcome)) {
            continue;
        }
        std::erase_if(*kept, [&](const Run& other) { return other.id == run.id; });
        kept->insert(std::ranges::upper_bound(*kept, startOf(run), {}, startOf), run);
        if (kept->size() > recentRunCount) {
            kept->erase(kept->begin());
        }
        const QModelIndex place = indexOf(run.job, RecentColumn);
        if (place.isValid()) {
            Q_EMIT dataChanged(place, place);
        }
    }
}

Cell JobsModel::cell(const JobStatus& job, int column) const {
    switch (column) {
    case NameColumn:
        return {.text = oneLine(job.name), .detail = scheduleText(job), .strong = true};
    case NextColumn:
        return nextCell(job, now());
    case HolderColumn:
        return holderCell(job, now());
    case LastColumn:
        return lastCell(job, now());
    default:
        return recentCell(job);
    }
}

Cell JobsModel::recentCell(const JobStatus& job) const {
    Cell cell{.runs = recent_.value(job.name)};
    for (const Run& run : job.running) {
        if (std::ranges::find(cell.runs, run.id, &Run::id) == cell.runs.end()) {
            cell.runs.push_back(run);
        }
    }
    if (!cell.runs.empty()) {
        const auto wrong = std::ranges::count_if(cell.runs, wentWrong, &Run::outcome);
        cell.text =
            QString("%1, of which %2 went wrong").arg(countText(qint64(cell.runs.size()), "run")).arg(wrong);
    }
    return cell;
}

SortKey JobsModel::sortKey(const JobStatus& job, int column) const {
    constexpr qint64 last = std::numeric_limits<qint64>::max();
    switch (column) {
    case NameColumn:
        return {0, job.name.toCaseFolded()};
    case NextColumn:
        return {job.nextAt && job.state == JobState::Active ? epochMs(*job.nextAt) : last};
    case HolderColumn:
        return job.running.empty() ? SortKey{job.queued > 0 ? 1 : 2} : SortKey{0, job.running.front().node};
    case LastColumn:
        return {job.overdue ? -1 : severityRank(job.last)};
    default:
        return {job.last ? -epochMs(startOf(*job.last)) : last};
    }
}

QString JobsModel::searchText(const JobStatus& job) const {
    return job.name + ' ' + QString::fromUtf8(job.definition->publicJson.left(4096));
}

} // namespace solocron::ui
