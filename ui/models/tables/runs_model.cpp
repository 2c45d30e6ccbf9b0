#include "ui/models/tables/runs_model.h"

#include "job/cost_text.h"
#include "ui/models/text/words.h"

#include <QHash>

namespace solocron::ui {
namespace {

constexpr qsizetype mostEvents = 10'000;

Cell outcomeCell(const Run& run, const QString& detail) {
    return {outcomeText(run), detail, lookOf(run.outcome), run.outcome != Outcome::Succeeded};
}

Cell durationCell(const Run& run, Instant now) {
    const auto length = lengthOf(run, now);
    if (!length) {
        return {"–", oneLine(run.node), {Glyph::None, Tone::Muted}, true};
    }
    return {run.finishedAt ? lengthText(*length) : tickingText(*length), oneLine(run.node)};
}

Cell usedCell(const RunCost& cost) {
    return {cost.cpuTime ? lengthText(*cost.cpuTime) + " CPU" : QString(),
            cost.peakMemory ? formatSize(*cost.peakMemory) : QString()};
}

/// The shard and the attempt or, if it has neither, what else sets it apart.
QString distinctionOf(Run run) {
    run.cause = run.shard || run.attempt > 1 || run.cause == Cause::After ? Cause::Schedule : run.cause;
    return circumstanceText(run);
}

Cell actionCell(const QString& action) {
    static const QHash<QString, std::pair<QString, Look>> known{
        {"trigger", {"Triggered", {Glyph::Play, Tone::Busy}}},
        {"rerun", {"Ran again", {Glyph::Again, Tone::Busy}}},
        {"backfill", {"Backfilled", {Glyph::Skip, Tone::Busy}}},
        {"cancel", {"Cancelled", {Glyph::Stop, Tone::Warning}}},
        {"pause", {"Paused", {Glyph::Pause, Tone::Warning}}},
        {"resume", {"Resumed", {Glyph::Resume, Tone::Good}}},
        {"drain", {"Drained", {Glyph::Drain, Tone::Warning}}},
        {"undrain", {"Undrained", {Glyph::Server, Tone::Good}}},
        {"forget", {"Forgot", {Glyph::Slash, Tone::Muted}}},
        {"unlock", {"Released", {Glyph::Unlock, Tone::Warning}}},
        {"join", {"Node joined", {Glyph::Server, Tone::Good}}},
        {"stop", {"Node stopped", {Glyph::Server, Tone::Muted}}},
        {"die", {"Node died", {Glyph::Cross, Tone::Bad}}},
        {"recover", {"Recovery", {Glyph::Alert, Tone::Warning}}}};
    const auto [text, look] = known.value(action, {oneLine(action), {Glyph::Ring, Tone::Muted}});
    return {text, {}, look};
}

} // namespace

Cell lastOutcomeCell(const std::optional<Run>& run, Instant now) {
    if (!run) {
        return {"No run yet", {}, {Glyph::Ring, Tone::Muted}, true};
    }
    const QString when = relativeText(std::min(now, run->finishedAt.value_or(startOf(*run))), now);
    const auto length = lengthOf(*run, now);
    const bool plain = length && run->outcome == Outcome::Succeeded;
    return outcomeCell(*run, dotted({when, plain ? lengthText(*length) : reasonText(*run)}));
}

qint64 severityRank(const std::optional<Run>& run) {
    static constexpr std::array order{Outcome::Failed,  Outcome::TimedOut,  Outcome::Lost,
                                      Outcome::Missed,  Outcome::Cancelled, Outcome::Skipped,
                                      Outcome::Running, Outcome::Queued,    Outcome::Succeeded};
    return std::ranges::find(order, run ? run->outcome : Outcome::Unknown) - order.begin();
}

RunsModel::RunsModel(const Clock& clock)
    : RowModel({{"Time", 135}, {"Job", 170}, {"Outcome", 185}, {"Took", 100}, {"Used", 135}}, clock) {}

std::vector<const Run*> RunsModel::inOrder() const {
    std::vector<const Run*> runs;
    forEach([&](const Run& run) { runs.push_back(&run); });
    std::ranges::sort(runs, {},
                      [](const Run* run) { return std::pair(startOf(*run), QStringView(run->id)); });
    return runs;
}

Cell RunsModel::cell(const Run& run, int column) const {
    switch (column) {
    case TimeColumn:
        if (const QString distinction = isOfOneJob_ ? distinctionOf(run) : QString();
            !distinction.isEmpty()) {
            return {timeText(startOf(run), now()), distinction};
        }
        return {timeText(startOf(run), now()), relativeText(startOf(run), now())};
    case UsedColumn:
        return usedCell(run.cost);
    case JobColumn:
        return {.text = oneLine(run.job), .detail = circumstanceText(run), .strong = true};
    case OutcomeColumn:
        if (run.outcome == Outcome::Queued && run.readyAt > now()) {
            return outcomeCell(run, dotted({"starts " + relativeText(*run.readyAt, now()), reasonText(run)}));
        }
        return outcomeCell(run, reasonText(run));
    default:
        return durationCell(run, now());
    }
}

SortKey RunsModel::sortKey(const Run& run, int column) const {
    switch (column) {
    case TimeColumn:
        return {epochMs(startOf(run))};
    case JobColumn:
        return {0, run.job};
    case OutcomeColumn:
        return {severityRank(run)};
    case UsedColumn:
        return {run.cost.cpuTime.value_or(-1ms).count()};
    default:
        return {lengthOf(run, now()).value_or(-1ms).count()};
    }
}

EventsModel::EventsModel(const Clock& clock)
    : RowModel({{"Time", 130}, {"What", 130}, {"Job, node or key", 220}, {"Who", 180}, {"Detail", 380}},
               clock) {}

void EventsModel::add(std::vector<client::Event> events) {
    for (const client::Event& event : events) {
        if (find(event.id) == nullptr) {
            arrivals_.append(event.id);
        }
    }
    const QStringList oldest = arrivals_.mid(0, std::max<qsizetype>(0, arrivals_.size() - mostEvents));
    arrivals_.remove(0, oldest.size());
    merge(std::move(events), oldest);
}

Cell EventsModel::cell(const client::Event& event, int column) const {
    switch (column) {
    case TimeColumn:
        return {timeText(event.at, now()), relativeText(std::min(event.at, now()), now())};
    case ActionColumn:
        return actionCell(event.action);
    case TargetColumn:
        return {.text = event.target == "*" ? "Everything" : oneLine(event.target), .strong = true};
    case ByColumn:
        return {oneLine(event.by)};
    default:
        return {oneLine(event.detail)};
    }
}

SortKey EventsModel::sortKey(const client::Event& event, int column) const {
    return column == TimeColumn ? SortKey{epochMs(event.at), event.id} : RowModel::sortKey(event, column);
}

QString EventsModel::searchText(const client::Event& event) const {
    return dotted({actionCell(event.action).text, event.target, event.by, event.detail});
}

} // namespace solocron::ui
