#include "client/json.h"

#include "job/run_json.h"

#include <QJsonArray>

namespace solocron::client {
namespace {

QJsonValue pauseToJson(const std::optional<Pause>& pause) {
    if (!pause) {
        return {};
    }
    return QJsonObject{{"from", formatMeasured(pause->from)},
                       {"until", jsonMeasured(pause->until)},
                       {"reason", jsonText(pause->reason)},
                       {"by", jsonText(pause->by)},
                       {"all", pause->wholeNamespace}};
}

} // namespace

QJsonValue jsonText(const QString& text) {
    return text.isEmpty() ? QJsonValue() : QJsonValue(text);
}

QJsonValue jsonScheduled(std::optional<Instant> instant) {
    return instant ? QJsonValue(formatScheduled(*instant)) : QJsonValue();
}

QJsonValue jsonMeasured(std::optional<Instant> instant) {
    return instant ? QJsonValue(formatMeasured(*instant)) : QJsonValue();
}

QJsonObject runToJson(const Run& run) {
    return toJson(run);
}

QJsonObject jobToJson(const JobStatus& job) {
    QJsonArray running;
    std::ranges::transform(job.running, std::back_inserter(running), runToJson);
    return {{"name", job.name},
            {"description", jsonText(job.definition->description)},
            {"tags", QJsonArray::fromStringList(job.definition->tags)},
            {"schedule", jsonText(job.schedule)},
            {"zone", job.zone},
            {"state", nameOf(job.state)},
            {"reason", jsonText(job.reason)},
            {"health", nameOf(job.health)},
            {"health_reason", jsonText(job.healthReason)},
            {"pause", pauseToJson(job.pause)},
            {"digest", job.digest},
            {"next_at", jsonScheduled(job.nextAt)},
            {"running", running},
            {"queued", job.queued},
            {"last", job.last ? QJsonValue(runToJson(*job.last)) : QJsonValue()},
            {"succeeded_at", jsonMeasured(job.succeededAt)},
            {"overdue", job.overdue}};
}

QJsonObject nodeToJson(const NodeStatus& node) {
    QJsonObject labels;
    for (const auto& [name, value] : node.labels.asKeyValueRange()) {
        labels.insert(name, value);
    }
    return {{"name", node.name},
            {"host", node.host},
            {"version", node.version},
            {"state", nameOf(node.state)},
            {"drained", node.drained},
            {"labels", labels},
            {"slots", node.slots},
            {"running", node.running},
            {"clock_offset_ms", static_cast<qint64>(node.clockOffset.count())},
            {"joined_at", formatMeasured(node.joinedAt)},
            {"seen_at", formatMeasured(node.seenAt)},
            {"jobs", QJsonArray::fromStringList(node.jobs)},
            {"outdated", QJsonArray::fromStringList(node.outdated)},
            {"error", jsonText(node.error)}};
}

namespace {

QJsonObject groupToJson(const GroupStatus& group) {
    QJsonArray holders;
    for (const GroupStatus::Holder& holder : group.holders) {
        holders.append(QJsonObject{{"job", holder.job}, {"run", holder.runId}, {"node", holder.node}});
    }
    return {{"name", group.name},
            {"limit", group.limit},
            {"holders", holders},
            {"waiting", QJsonArray::fromStringList(group.waiting)}};
}

} // namespace

QJsonObject lockToJson(const LockStatus& lock) {
    return {{"key", QString::fromUtf8(lock.key)},
            {"db", lock.db},
            {"value", QString::fromUtf8(lock.value)},
            {"kind", nameOf(lock.kind)},
            {"job", jsonText(lock.job)},
            {"holder", jsonText(lock.holder)},
            {"holder_alive", jsonOptional(lock.holderAlive)},
            {"taken_at", jsonMeasured(lock.takenAt)},
            {"ttl_ms", lock.ttl ? QJsonValue(static_cast<qint64>(lock.ttl->count())) : QJsonValue()},
            {"fencing_token", jsonOptional(lock.fencingToken)},
            {"group", lock.group ? groupToJson(*lock.group) : QJsonValue()}};
}

} // namespace solocron::client
