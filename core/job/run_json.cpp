#include "job/run_json.h"

namespace solocron {
namespace {

QJsonValue textOrNull(const QString& text) {
    return text.isEmpty() ? QJsonValue() : text;
}

template <typename Number>
QJsonValue numberOrNull(std::optional<Number> number) {
    return number ? QJsonValue(*number) : QJsonValue();
}

QJsonValue measuredOrNull(std::optional<Instant> time) {
    return time ? QJsonValue(formatMeasured(*time)) : QJsonValue();
}

QJsonValue millisecondsOrNull(std::optional<Duration> length) {
    return length ? QJsonValue(qint64(length->count())) : QJsonValue();
}

std::optional<Duration> lengthOfEnded(const Run& run) {
    return run.startedAt && run.finishedAt ? std::optional(*run.finishedAt - *run.startedAt) : std::nullopt;
}

QJsonValue progressOrNull(const std::optional<RunProgress>& progress) {
    if (!progress) {
        return {};
    }
    return QJsonObject{{"done", numberOrNull(progress->done)},
                       {"total", numberOrNull(progress->total)},
                       {"text", textOrNull(progress->text)}};
}

} // namespace

QJsonObject paramsToJson(const Run& run) {
    QJsonObject object;
    for (const auto& [name, value] : run.params.asKeyValueRange()) {
        object.insert(name, value);
    }
    return object;
}

QJsonObject toJson(const Run& run) {
    return {
        {"id", run.id},
        {"job", run.job},
        {"cause", nameOf(run.cause)},
        {"scheduled_at", formatScheduled(run.scheduledAt)},
        {"last_scheduled_at", textOrNull(run.lastScheduledAt ? formatScheduled(*run.lastScheduledAt) : "")},
        {"ready_at", measuredOrNull(run.readyAt)},
        {"started_at", measuredOrNull(run.startedAt)},
        {"finished_at", measuredOrNull(run.finishedAt)},
        {"duration_ms", millisecondsOrNull(lengthOfEnded(run))},
        {"cpu_ms", millisecondsOrNull(run.cost.cpuTime)},
        {"peak_memory_bytes", numberOrNull(run.cost.peakMemory)},
        {"progress", progressOrNull(run.progress)},
        {"node", textOrNull(run.node)},
        {"shard", numberOrNull(run.shard)},
        {"attempt", run.attempt},
        {"params", paramsToJson(run)},
        {"key", textOrNull(run.key)},
        {"outcome", nameOf(run.outcome)},
        {"reason", textOrNull(run.reason)},
        {"exit_code", numberOrNull(run.exitCode)},
        {"fencing_token", numberOrNull(run.fencingToken)},
        {"count", run.count}};
}

} // namespace solocron
