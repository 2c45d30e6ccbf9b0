#include "store/records.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <array>

namespace solocron::store {
namespace {

constexpr std::array nodeStateNames{"up", "stopping", "stopped", "dead"};

QJsonObject recordObject(const QByteArray& json) {
    return QJsonDocument::fromJson(json).object();
}

/// Times outside the years 1970 to 9999 count as absent, so that no arithmetic on them overflows.
std::optional<Instant> recordTime(const QJsonValue& value) {
    const qint64 ms = value.toInteger(-1);
    return ms >= 0 && ms < 253'402'300'800'000 ? std::optional(fromEpochMs(ms)) : std::nullopt;
}

std::optional<int> recordNumber(const QJsonValue& value) {
    return value.isDouble() ? std::optional(value.toInt()) : std::nullopt;
}

/// Lua keeps 14 digits, so a longer number is none of ours.
std::optional<qint64> recordAmount(const QJsonValue& value) {
    const qint64 amount = value.toInteger(-1);
    return amount >= 0 && amount < 100'000'000'000'000 ? std::optional(amount) : std::nullopt;
}

RunCost recordCost(const QJsonObject& record) {
    const auto cpuMs = recordAmount(record[u"cpu_ms"]);
    const auto peakKib = recordAmount(record[u"peak_kib"]);
    return {cpuMs ? std::optional(Duration(*cpuMs)) : std::nullopt,
            peakKib ? std::optional(*peakKib * 1024) : std::nullopt};
}

std::optional<RunProgress> recordProgress(const QJsonValue& progress) {
    if (!progress.isObject()) {
        return {};
    }
    return RunProgress{recordAmount(progress[u"done"]), recordAmount(progress[u"total"]),
                       progress[u"text"].toString()};
}

/// A rerun of one part counts for the firing that it repeats, but to its readers is a firing of its own.
QString firingIn(const QJsonObject& record) {
    return (record[u"cause"].toString() == u"rerun" ? record[u"rerun"] : record[u"firing"]).toString();
}

TextMap recordTexts(const QJsonValue& value) {
    TextMap texts;
    const QJsonObject object = value.toObject();
    for (auto member = object.begin(); member != object.end(); ++member) {
        texts.insert(member.key(), member.value().toString());
    }
    return texts;
}

QJsonObject textsAsJson(const TextMap& texts) {
    QJsonObject stored;
    for (const auto& [name, text] : texts.asKeyValueRange()) {
        stored.insert(name, text);
    }
    return stored;
}

NodeRecord::State nodeStateNamed(const QString& name) {
    const auto* const found = std::ranges::find(nodeStateNames, name);
    // A state that a later version added takes no work.
    return found == nodeStateNames.end() ? NodeRecord::State::Stopping
                                         : static_cast<NodeRecord::State>(found - nodeStateNames.begin());
}

} // namespace

std::optional<Run> parseRun(const QByteArray& json) {
    const QJsonObject record = recordObject(json);
    const auto scheduledAt = recordTime(record[u"scheduled_at"]);
    if (!scheduledAt || !record[u"id"].isString() || !record[u"job"].isString()) {
        return {};
    }
    const QString token = record[u"token"].toString();
    return Run{.id = record[u"id"].toString(),
               .job = record[u"job"].toString(),
               .cause = causeNamed(record[u"cause"].toString("schedule")),
               .outcome = outcomeNamed(record[u"outcome"].toString()),
               .reason = record[u"reason"].toString(),
               .scheduledAt = *scheduledAt,
               .count = record[u"count"].toInteger(1),
               .lastScheduledAt = recordTime(record[u"last_scheduled_at"]),
               .readyAt = recordTime(record[u"ready_at"]),
               .startedAt = recordTime(record[u"started_at"]),
               .finishedAt = recordTime(record[u"finished_at"]),
               .node = record[u"node"].toString(),
               .part = record[u"part"].toString(),
               .shard = recordNumber(record[u"shard"]),
               .firing = firingIn(record),
               .attempt = record[u"attempt"].toInt(1),
               .exitCode = recordNumber(record[u"exit_code"]),
               .fencingToken = token.isEmpty() ? std::nullopt : std::optional(token.toLongLong()),
               .params = recordTexts(record[u"params"]),
               .key = record[u"key"].toString(),
               .cost = recordCost(record),
               .progress = recordProgress(record[u"progress"])};
}

Instant beforeDrawing(const QString& id) {
    return std::max(Instant(), fromEpochMs(id.toLongLong() / 1000) - 1s);
}

QString leaseOf(const QByteArray& json) {
    return recordObject(json).value(u"lease").toString();
}

bool NodeRecord::isHeard(Instant now) const {
    return now - seenAt < 5s;
}

std::optional<NodeRecord> parseNode(const QString& holder, const QByteArray& json) {
    const QJsonObject record = recordObject(json);
    const auto seenAt = recordTime(record[u"seen_at"]);
    if (!seenAt || !record[u"name"].isString()) {
        return {};
    }
    return NodeRecord{.holder = holder,
                      .name = record[u"name"].toString(),
                      .host = record[u"host"].toString(),
                      .version = record[u"version"].toString(),
                      .labels = recordTexts(record[u"labels"]),
                      .slots = record[u"slots"].toInt(),
                      .running = record[u"running"].toInt(),
                      .clockOffset = Duration(record[u"clock_offset_ms"].toInteger()),
                      .error = record[u"error"].toString(),
                      .state = nodeStateNamed(record[u"state"].toString()),
                      .meter = record[u"meter"].toString(),
                      .table = record[u"table"].toString(),
                      .notify = recordTexts(record[u"notify"]),
                      .joinedAt = recordTime(record[u"joined_at"]).value_or(*seenAt),
                      .seenAt = *seenAt,
                      .replaced = record[u"replaced"].toBool()};
}

QByteArray toJson(const NodeRecord& node) {
    QJsonObject record{{"name", node.name},
                       {"host", node.host},
                       {"version", node.version},
                       {"labels", textsAsJson(node.labels)},
                       {"slots", node.slots},
                       {"running", node.running},
                       {"clock_offset_ms", qint64(node.clockOffset.count())},
                       {"error", node.error},
                       {"state", nodeStateNames.at(static_cast<size_t>(node.state))}};
    if (!node.notify.isEmpty()) {
        record.insert("notify", textsAsJson(node.notify));
    }
    if (!node.meter.isEmpty()) {
        record.insert("meter", node.meter);
    }
    if (node.joinedAt != Instant()) {
        record.insert("joined_at", epochMs(node.joinedAt));
    }
    return QJsonDocument(record).toJson(QJsonDocument::Compact);
}

std::optional<Pause> parsePause(const QByteArray& json) {
    const QJsonObject record = recordObject(json);
    const auto from = recordTime(record[u"from"]);
    if (!from) {
        return {};
    }
    return Pause{*from, recordTime(record[u"until"]), record[u"reason"].toString(), record[u"by"].toString(),
                 record[u"dropped"].toInteger()};
}

} // namespace solocron::store
