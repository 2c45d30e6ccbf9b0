#include "store/reading/queries.h"

namespace solocron::store {
namespace {

constexpr int queryPage = 1000;

/// Anything outside the years 1970 to 9999 is not a time that a script wrote.
std::optional<Instant> instantIn(const redis::Reply& reply) {
    bool valid = false;
    const double ms = reply.bytes.toDouble(&valid);
    return valid && ms >= 0 && ms < 2.534e14 ? std::optional(fromEpochMs(static_cast<qint64>(ms)))
                                             : std::nullopt;
}

QByteArrayList utf8Each(const QStringList& texts) {
    QByteArrayList bytes;
    std::ranges::transform(texts, std::back_inserter(bytes),
                           [](const QString& text) { return text.toUtf8(); });
    return bytes;
}

QStringList sortedNames(const QByteArrayList& items) {
    QStringList names;
    std::ranges::transform(items, std::back_inserter(names),
                           [](const QByteArray& item) { return QString::fromUtf8(item); });
    names.sort();
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
}

std::optional<Pause> pauseIn(const redis::Reply& reply) {
    return reply.isNil() ? std::nullopt : parsePause(reply.bytes);
}

redis::Command askForJob(const QByteArray& key) {
    return commandOn("HMGET", key,
                     {"definition", "digest", "retired", "defined_at", "succeeded_at", "last", "queued",
                      "followers", "failure"});
}

std::optional<Run> failureSince(std::optional<Instant> succeededAt, const redis::Reply& field) {
    const std::optional<Run> run = field.isNil() ? std::nullopt : parseRun(field.bytes);
    return run && run->finishedAt > succeededAt ? run : std::nullopt;
}

JobRecord jobRecordIn(const QString& name, const redis::Reply& fields) {
    return {.name = name,
            .definition = fields[0].bytes,
            .digest = fields[1].text(),
            .retired = !fields[2].isNil(),
            .definedAt = instantIn(fields[3]).value_or(Instant()),
            .succeededAt = instantIn(fields[4]),
            .last = fields[5].isNil() ? std::nullopt : parseRun(fields[5].bytes),
            .queued = fields[6].number(),
            .hasFollowers = !fields[7].isNil(),
            .failure = failureSince(instantIn(fields[4]), fields[8])};
}

TableEntry tableEntryIn(const QByteArray& value) {
    const bool mismatch = value.startsWith('!');
    return {QString::fromUtf8(value.mid(mismatch ? 1 : 0)), !mismatch};
}

} // namespace

Instant StreamEntry::addedAt() const {
    return instantIn({.bytes = id.left(id.indexOf('-'))}).value_or(Instant());
}

QByteArray StreamEntry::field(const char* name) const {
    for (size_t index = 0; index < fields.items.size(); index += 2) {
        if (fields[index].bytes == name) {
            return fields[index + 1].bytes;
        }
    }
    return {};
}

std::vector<StreamEntry> entriesOf(const redis::Reply& reply) {
    std::vector<StreamEntry> entries;
    entries.reserve(reply.items.size());
    for (const redis::Reply& item : reply.items) {
        entries.push_back({item[0].bytes, item[1]});
    }
    return entries;
}

Task<Replies> Queries::send(std::vector<redis::Command> commands) {
    return pipeline(&store_.redis(), std::move(commands));
}

Task<QByteArrayList> Queries::scan(const char* scan, QByteArray key) {
    const QByteArrayList keys{key};
    const std::vector<QByteArrayList> items = co_await scanEach(&store_.redis(), scan, keys);
    co_return items.front();
}

Task<Meta> Queries::meta() {
    const Keys& keys = store_.keys();
    std::vector<redis::Command> commands{{.arguments = {"TIME"}, .key = keys.meta()}};
    commands.push_back(commandOn("HMGET", keys.meta(), {"format", "epoch", "server", "recovery_until"}));
    commands.push_back(commandOn("HGET", keys.pauses(), {allJobs.data()}));
    const Replies replies = co_await send(std::move(commands));
    const redis::Reply& fields = replies[1];
    if (fields[0].number() > formatVersion) {
        throw Refusal(
            Refusal::Kind::NewerFormat,
            QString("the namespace %1 is stored in format %2, and this program reads format %3; upgrade it")
                .arg(store_.space())
                .arg(fields[0].number())
                .arg(formatVersion));
    }
    Meta meta{.now = fromEpochMs(replies[0][0].number() * 1000 + replies[0][1].number() / 1000),
              .epoch = fields[1].bytes,
              .server = fields[2].bytes,
              .recoveryUntil = instantIn(fields[3]),
              .pause = pauseIn(replies[2])};
    co_return meta;
}

Task<QStringList> Queries::jobNames() {
    const QByteArrayList items = co_await scan("SSCAN", store_.keys().jobs());
    co_return sortedNames(items);
}

Task<std::vector<JobRecord>> Queries::jobs(QStringList names) {
    std::vector<JobRecord> records;
    for (qsizetype first = 0; first < names.size(); first += queryPage) {
        std::vector<JobRecord> page = co_await jobPage(names.mid(first, queryPage));
        std::ranges::move(page, std::back_inserter(records));
    }
    co_return records;
}

Task<std::vector<JobRecord>> Queries::jobPage(QStringList names) {
    const Keys& keys = store_.keys();
    const QByteArrayList members = utf8Each(names);
    std::vector<redis::Command> commands{commandOn("ZMSCORE", keys.cursors(), members),
                                         commandOn("HMGET", keys.pauses(), members),
                                         commandOn("ZMSCORE", keys.delays(), members)};
    for (const QString& name : names) {
        commands.push_back(askForJob(keys.job(name)));
    }
    const Replies replies = co_await send(std::move(commands));
    std::vector<JobRecord> records;
    for (qsizetype index = 0; index < names.size(); ++index) {
        JobRecord record = jobRecordIn(names[index], replies[3 + index]);
        record.delayedAt = instantIn(replies[2][index]);
        record.cursor = instantIn(replies[0][index]);
        record.pause = pauseIn(replies[1][index]);
        if (!record.digest.isEmpty()) {
            records.push_back(std::move(record));
        }
    }
    co_return records;
}

Task<Replies> Queries::jobField(QStringList names, QByteArray field) {
    std::vector<redis::Command> commands;
    for (const QString& name : names) {
        commands.push_back(commandOn("HGET", store_.keys().job(name), {field}));
    }
    return send(std::move(commands));
}

Task<QStringList> Queries::readyFor(QString job, QStringList after) {
    std::vector<redis::Command> commands;
    for (const QString& name : after) {
        commands.push_back(commandOn("HEXISTS", store_.keys().job(job), {"ready:" + name.toUtf8()}));
    }
    const Replies replies = co_await send(std::move(commands));
    QStringList ready;
    for (qsizetype index = 0; index < after.size(); ++index) {
        if (replies[index].number() != 0) {
            ready += after[index];
        }
    }
    co_return ready;
}

Task<QHash<QString, Pause>> Queries::pauses() {
    const QByteArrayList items = co_await scan("HSCAN", store_.keys().pauses());
    QHash<QString, Pause> pauses;
    for (qsizetype index = 0; index + 1 < items.size(); index += 2) {
        if (const auto pause = parsePause(items[index + 1])) {
            pauses.insert(QString::fromUtf8(items[index]), *pause);
        }
    }
    co_return pauses;
}

Task<std::vector<NodeRecord>> Queries::nodes() {
    const QByteArrayList items = co_await scan("HSCAN", store_.keys().nodes());
    std::vector<NodeRecord> nodes;
    for (qsizetype index = 0; index + 1 < items.size(); index += 2) {
        if (auto node = parseNode(QString::fromUtf8(items[index]), items[index + 1])) {
            nodes.push_back(std::move(*node));
        }
    }
    co_return nodes;
}

Task<QSet<QString>> Queries::drained() {
    const QByteArrayList items = co_await scan("SSCAN", store_.keys().drained());
    const QStringList names = sortedNames(items);
    co_return QSet<QString>(names.begin(), names.end());
}

Task<std::vector<TableEntries>> Queries::tables(QStringList nodes) {
    QByteArrayList keys;
    for (const QString& node : nodes) {
        keys += store_.keys().table(node);
    }
    const std::vector<QByteArrayList> hashes = co_await scanEach(&store_.redis(), "HSCAN", keys);
    std::vector<TableEntries> tables;
    for (const QByteArrayList& items : hashes) {
        TableEntries& table = tables.emplace_back();
        for (qsizetype index = 0; index + 1 < items.size(); index += 2) {
            table.insert(QString::fromUtf8(items[index]), tableEntryIn(items[index + 1]));
        }
    }
    co_return tables;
}

Task<std::vector<TableEntries>> Queries::tablesOf(QStringList nodes, QStringList jobs) {
    std::vector<TableEntries> tables(nodes.size());
    for (qsizetype first = 0; first < jobs.size(); first += queryPage) {
        const QStringList page = jobs.mid(first, queryPage);
        std::vector<redis::Command> commands;
        for (const QString& node : nodes) {
            commands.push_back(commandOn("HMGET", store_.keys().table(node), utf8Each(page)));
        }
        const Replies replies = co_await send(std::move(commands));
        for (size_t node = 0; node < replies.size(); ++node) {
            for (qsizetype index = 0; index < page.size(); ++index) {
                if (const redis::Reply& entry = replies[node][index]; !entry.isNil()) {
                    tables[node].insert(page[index], tableEntryIn(entry.bytes));
                }
            }
        }
    }
    co_return tables;
}

} // namespace solocron::store
