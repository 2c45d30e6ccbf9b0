#include "store/operations.h"

#include "store/arguments.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace solocron::store {
namespace {

/// A record's fields `params` and `key`, less any that is empty.
QJsonObject demandFields(const TextMap& params, const QString& key) {
    QJsonObject values;
    for (const auto& [name, value] : params.asKeyValueRange()) {
        values.insert(name, value);
    }
    QJsonObject fields;
    if (!values.isEmpty()) {
        fields.insert(u"params", values);
    }
    if (!key.isEmpty()) {
        fields.insert(u"key", key);
    }
    return fields;
}

QByteArray compactJson(const QJsonObject& object) {
    return QJsonDocument(object).toJson(QJsonDocument::Compact);
}

/// As many of the first demands as one script should take.
QByteArrayList demandArguments(const Job& job, std::span<const Demand> demands) {
    constexpr size_t mostRows = 125;
    QByteArrayList arguments{job.name.toUtf8(), job.digest.toLatin1(), flag(demands.front().force)};
    qsizetype room = 128 << 10;
    for (size_t row = 0; row < std::min(demands.size(), mostRows) && room > 0; ++row) {
        const Demand& demand = demands[row];
        const QString key = demand.key.value_or(QString());
        arguments << argument(demand.at) << argument(demand.in.value_or(0ms)) << key.toUtf8()
                  << compactJson(demandFields(demand.params, key));
        room -= arguments.last().size();
    }
    return arguments;
}

QByteArray rerunRecord(const Run& earlier) {
    QJsonObject record = demandFields(earlier.params, earlier.key);
    record.insert(u"scheduled_at", epochMs(earlier.scheduledAt));
    record.insert(u"firing", earlier.firing);
    if (!earlier.node.isEmpty()) {
        record.insert(u"node", earlier.node);
    }
    if (!earlier.part.isEmpty()) {
        record.insert(u"part", earlier.part);
    }
    if (earlier.shard) {
        record.insert(u"shard", *earlier.shard);
    }
    return compactJson(record);
}

} // namespace

Task<std::vector<Triggered>> Operations::demand(JobPtr job, std::span<const Demand> demands) {
    const QByteArrayList arguments = demandArguments(*job, demands);
    const redis::Reply reply = co_await send("operator/demand", arguments);
    std::vector<Triggered> answers;
    answers.reserve(reply.items.size());
    for (const redis::Reply& row : reply.items) {
        answers.push_back({row[0].number() == 1, runsIn(row, 1)});
    }
    co_return answers;
}

Task<Operations::Cancelled> Operations::cancelByKey(QString job, QString key) {
    const QByteArrayList arguments{job.toUtf8(), key.toUtf8()};
    const redis::Reply reply = co_await send("operator/cancel_key", arguments);
    Cancelled cancelled{runsIn(reply, 1), int(reply[0].number())};
    co_return cancelled;
}

Task<std::vector<Run>> Operations::rerun(Run earlier, QMap<QString, Outcome> parts, bool force) {
    QByteArrayList arguments{earlier.job.toUtf8(), flag(force), earlier.id.toLatin1(), rerunRecord(earlier)};
    for (const auto& [part, outcome] : parts.asKeyValueRange()) {
        arguments << part.toUtf8() << QString(nameOf(outcome)).toLatin1();
    }
    const redis::Reply reply = co_await send("operator/rerun", arguments);
    co_return runsIn(reply, 0);
}

} // namespace solocron::store
