#include "store/reading/queries.h"

#include <QJsonDocument>
#include <QJsonObject>

// Reads the hash that lib/undelivered.lua writes.
namespace solocron::store {

/// One entry. It is outside the unnamed namespace because a coroutine holds it.
struct AlertFailure {
    QString channel;
    QJsonObject fields;

    QString owner() const { return channel.section('/', 0, 0); }
    bool isForCluster() const { return owner() == allJobs; }
    bool hasEnded() const { return fields[u"ended"].toBool(); }
    Instant time(QStringView name) const {
        return fromEpochMs(std::clamp<qint64>(fields[name].toInteger(), 0, 253'402'300'799'999));
    }
};

namespace {

/// A fault that was mended in a node's environment leaves no trace until the next alert, so it is shown
/// for only so long.
constexpr Duration endedAlertShownFor = 7 * 24h;

/// Less those whose tries ended long ago, or before another job's alert reached the same address.
std::vector<AlertFailure> alertFailuresIn(const QByteArrayList& items, Instant now) {
    QMap<QString, QByteArray> fields;
    for (qsizetype index = 0; index + 1 < items.size(); index += 2) {
        fields.insert(QString::fromUtf8(items[index]), items[index + 1]);
    }
    std::vector<AlertFailure> failures;
    for (const auto& [channel, json] : fields.asKeyValueRange()) {
        const AlertFailure failure{channel, QJsonDocument::fromJson(json).object()};
        const qint64 reachedAt = fields.value('=' + failure.fields[u"address"].toString()).toLongLong();
        const Instant failedAt = failure.time(u"at");
        const bool isPast = reachedAt > epochMs(failedAt) || now - failedAt > endedAlertShownFor;
        if (!failure.fields.isEmpty() && !(failure.hasEnded() && isPast)) {
            failures.push_back(failure);
        }
    }
    return failures;
}

bool isClusterTarget(const AlertFailure& failure, const std::vector<NodeRecord>& nodes, Instant now) {
    return std::ranges::any_of(nodes, [&](const NodeRecord& node) {
        return node.isHeard(now) && node.notify.contains(failure.channel.section('/', 1));
    });
}

/// `job` is the reply for its digest and whether it is retired.
bool isJobTarget(const AlertFailure& failure, const redis::Reply& job) {
    const bool isSameDefinition = job[0].text() == failure.fields[u"digest"].toString();
    return !job[0].isNil() && job[1].isNil() && (isSameDefinition || !failure.hasEnded());
}

UndeliveredAlert asUndelivered(const AlertFailure& failure) {
    return {.job = failure.isForCluster() ? QString() : failure.owner(),
            .target = failure.fields[u"target"].toString(),
            .event = failure.fields[u"event"].toString(),
            .since = failure.time(u"since"),
            .error = failure.fields[u"error"].toString(),
            .haveTriesEnded = failure.hasEnded()};
}

} // namespace

/// Release 0.1 delivers alerts, and retires and redefines jobs, with no word in the hash. So each entry is
/// checked against the state that it speaks of.
Task<std::vector<UndeliveredAlert>> Queries::undeliveredAlerts() {
    const Keys& keys = store_.keys();
    const QByteArrayList items = co_await scan("HSCAN", keys.undelivered());
    std::vector<UndeliveredAlert> alerts;
    if (items.isEmpty()) {
        co_return alerts;
    }
    const Meta state = co_await meta();
    const std::vector<NodeRecord> roster = co_await nodes();
    const std::vector<AlertFailure> failures = alertFailuresIn(items, state.now);
    std::vector<redis::Command> commands;
    for (const AlertFailure& failure : failures) {
        commands.push_back(commandOn("ZMSCORE", keys.alerts(), {failure.channel.toUtf8()}));
        commands.push_back(commandOn("HMGET", keys.job(failure.owner()), {"digest", "retired"}));
    }
    const Replies replies = co_await send(std::move(commands));
    for (size_t index = 0; index < failures.size(); ++index) {
        const AlertFailure& failure = failures[index];
        const bool isUnsent = failure.hasEnded() || !replies[2 * index][0].isNil();
        const bool isTarget = failure.isForCluster() ? isClusterTarget(failure, roster, state.now)
                                                     : isJobTarget(failure, replies[2 * index + 1]);
        if (isUnsent && isTarget) {
            alerts.push_back(asUndelivered(failure));
        }
    }
    co_return alerts;
}

} // namespace solocron::store
