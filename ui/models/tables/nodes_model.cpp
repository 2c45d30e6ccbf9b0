#include "ui/models/tables/nodes_model.h"

#include "ui/models/tables/jobs_model.h"
#include "ui/models/tables/runs_model.h"
#include "ui/models/text/words.h"

namespace solocron::ui {
namespace {

using client::NodeState;
using client::NodeStatus;

Cell nodeStateCell(const NodeStatus& node, Instant now) {
    const QString heard = "heartbeat " + relativeText(std::min(node.seenAt, now), now);
    switch (node.state) {
    case NodeState::Up:
        return {"Up", heard, {Glyph::Check, Tone::Good}};
    case NodeState::Draining:
        return {!node.drained      ? "Stopping"
                : node.running > 0 ? "Draining"
                                   : "Drained",
                heard,
                {Glyph::Drain, Tone::Warning},
                true};
    case NodeState::Silent:
        return {"Silent", heard, {Glyph::Alert, Tone::Bad}, true};
    case NodeState::Stopped:
        break;
    }
    return {node.drained ? "Stopped, drained" : "Stopped", heard, {Glyph::Slash, Tone::Muted}, true};
}

Cell slotsCell(const NodeStatus& node) {
    return {.text = QString("%1 of %2").arg(node.running).arg(node.slots),
            .look = {Glyph::None, node.running >= node.slots ? Tone::Warning : Tone::Busy},
            .bar = double(node.running) / std::max(1, node.slots)};
}

Cell jobCountCell(const NodeStatus& node) {
    const QString count = countText(node.jobs.size(), "job");
    const QString outdated =
        node.outdated.isEmpty() ? QString() : numberText(node.outdated.size()) + " outdated";
    if (!node.error.isEmpty()) {
        return {dotted({count, outdated}), oneLine(node.error), {Glyph::Cross, Tone::Bad}, true};
    }
    return outdated.isEmpty() ? Cell{count} : Cell{count, outdated, {Glyph::Alert, Tone::Warning}, true};
}

Cell labelsCell(const NodeStatus& node) {
    QStringList labels;
    for (const auto& [name, value] : node.labels.asKeyValueRange()) {
        if (name != "host") {
            labels.append(name + '=' + value);
        }
    }
    return {oneLine(labels.join(", "))};
}

Cell offsetCell(Duration offset) {
    const Duration size = std::chrono::abs(offset);
    const QString text = (offset < 0ms ? "−" : "+") + lengthText(size);
    return size < 5s ? Cell{text}
                     : Cell{text,
                            offset < 0ms ? "behind Redis" : "ahead of Redis",
                            {Glyph::Clock, Tone::Warning},
                            true};
}

Cell definitionCell(const NodeJobRow& row, const client::JobStatus* job) {
    if (row.outdated) {
        return {"Outdated",
                oneLine(row.digest + (job ? ", while " + job->digest + " is in force" : QString())),
                {Glyph::Alert, Tone::Warning},
                true};
    }
    return {};
}

Cell runningCell(const std::vector<Run>& runs, const client::JobStatus* job, Instant now) {
    if (runs.empty()) {
        return {"–", {}, {Glyph::None, Tone::Muted}, true};
    }
    const Run& oldest = runs.front();
    const bool isSlow = job->healthReason.contains("run " + oldest.id + " on ");
    return {(isSlow ? "Slow, for " : "For ") + tickingText(lengthOf(oldest, now).value_or(0ms)),
            runs.size() > 1 ? "the oldest of " + countText(std::ssize(runs), "run")
                            : dotted({circumstanceText(oldest), "since " + timeText(startOf(oldest), now)}),
            isSlow ? lookOf(Health::Slow) : lookOf(Outcome::Running), true};
}

} // namespace

bool isLive(const NodeStatus& node) {
    return node.state == NodeState::Up || node.state == NodeState::Draining;
}

NodesModel::NodesModel(const Clock& clock)
    : RowModel({{"Node", 170},
                {"State", 200},
                {"Slots in use", 130},
                {"Jobs", 200},
                {"Labels", 230},
                {"Version", 90},
                {"Clock offset", 130}},
               clock) {}

void NodesModel::showOnlySilent(bool only) {
    onlySilent_ = only;
    refilter();
}

bool NodesModel::accepts(const NodeStatus& node) const {
    return !onlySilent_ || node.state == NodeState::Silent;
}

Cell NodesModel::cell(const NodeStatus& node, int column) const {
    switch (column) {
    case NameColumn:
        return {.text = oneLine(node.name), .detail = oneLine(node.host), .strong = true};
    case StateColumn:
        return nodeStateCell(node, now());
    case SlotsColumn:
        return slotsCell(node);
    case JobsColumn:
        return jobCountCell(node);
    case LabelsColumn:
        return labelsCell(node);
    case VersionColumn:
        return {oneLine(node.version)};
    default:
        return offsetCell(node.clockOffset);
    }
}

SortKey NodesModel::sortKey(const NodeStatus& node, int column) const {
    switch (column) {
    case SlotsColumn:
        return {node.running};
    case JobsColumn:
        return {node.jobs.size()};
    case ClockColumn:
        return {node.clockOffset.count()};
    default:
        return RowModel::sortKey(node, column);
    }
}

NodeJobsModel::NodeJobsModel(const Clock& clock, const JobsModel& jobs)
    : RowModel({{"Job", 100}, {"Running now", 90}, {"Last outcome on this node", 110}, {"Definition", 130}},
               clock),
      jobs_(jobs) {}

void NodeJobsModel::setNode(const QString& node) {
    node_ = node;
    replace({});
}

std::vector<Run> NodeJobsModel::runningOf(const QString& job) const {
    std::vector<Run> runs;
    if (const client::JobStatus* status = jobs_.find(job)) {
        std::ranges::copy_if(status->running, std::back_inserter(runs),
                             [this](const Run& run) { return run.node == node_; });
    }
    return runs;
}

Cell NodeJobsModel::cell(const NodeJobRow& row, int column) const {
    const client::JobStatus* job = jobs_.find(row.job);
    switch (column) {
    case NameColumn:
        return {.text = oneLine(row.job), .detail = job ? scheduleText(*job) : QString(), .strong = true};
    case RunningColumn:
        return runningCell(runningOf(row.job), job, now());
    case DefinitionColumn:
        return definitionCell(row, job);
    default:
        if (!row.last && !runningOf(row.job).empty()) {
            return {"None has ended yet", {}, {Glyph::Ring, Tone::Muted}, true};
        }
        return row.last || !row.labelMismatch
                   ? lastOutcomeCell(row.lastRun(), now())
                   : Cell{
                         "Not for this node", "it lacks the job's labels", {Glyph::Slash, Tone::Muted}, true};
    }
}

SortKey NodeJobsModel::sortKey(const NodeJobRow& row, int column) const {
    const std::vector<Run> running = runningOf(row.job);
    switch (column) {
    case NameColumn:
        return {!running.empty() ? 0 : row.last ? 1 : row.labelMismatch ? 3 : 2, row.job.toCaseFolded()};
    case RunningColumn:
        return {running.empty() ? std::numeric_limits<qint64>::max() : epochMs(startOf(running.front()))};
    case DefinitionColumn:
        return {row.outdated ? 0 : 1};
    default:
        return {severityRank(row.lastRun())};
    }
}

} // namespace solocron::ui
