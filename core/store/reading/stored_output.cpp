#include "store/reading/stored_output.h"

#include "store/reading/queries.h"
#include "store/records.h"

#include <QHash>

namespace solocron::store {
namespace {

using OutputFields = QHash<QByteArray, QByteArray>;

/// The head or the tail, which begins at this offset.
QByteArray joinPieces(const OutputFields& fields, const char* first, qint64 offset) {
    QByteArray bytes = fields.value(first);
    for (QByteArray piece = bytes; !piece.isEmpty(); bytes += piece) {
        piece = fields.value("more:" + QByteArray::number(offset + bytes.size()));
    }
    return bytes;
}

qint64 countIn(const OutputFields& fields, const char* name) {
    return std::clamp<qint64>(fields.value(name).toLongLong(), 0, 1LL << 60);
}

/// Nothing if the run's record is not at or after this entry.
Task<std::optional<QByteArray>> outputWithRecord(Store* store, Run run, QByteArray from) {
    constexpr size_t page = 16;
    for (;;) {
        const redis::Command command =
            commandOn("XRANGE", store->keys().runs(run.job), {from, "+", "COUNT", QByteArray::number(page)});
        const redis::Reply reply = co_await ask(&store->redis(), command);
        const std::vector<StreamEntry> entries = entriesOf(reply);
        for (const StreamEntry& entry : entries) {
            if (parseRun(entry.field("run")).value_or(Run()).id == run.id) {
                co_return entry.field("output");
            }
        }
        if (entries.size() < page) {
            co_return std::nullopt;
        }
        from = '(' + entries.back().id;
    }
}

/// The record is among the first since the run's id was drawn, unless Redis's clock has gone back.
Task<QByteArray> shortOutput(Store* store, Run run) {
    const QByteArray drawn = QByteArray::number(epochMs(beforeDrawing(run.id)));
    const QByteArray oldest = "-";
    std::optional<QByteArray> output = co_await outputWithRecord(store, run, drawn);
    if (!output) {
        output = co_await outputWithRecord(store, run, oldest);
    }
    co_return output.value_or(QByteArray());
}

} // namespace

Task<StoredOutput> readOutput(Store* store, Run run) {
    const redis::Command command = commandOn("HGETALL", store->keys().output(run.id), {});
    const redis::Reply reply = co_await ask(&store->redis(), command);
    if (reply.items.empty() && run.outcome == Outcome::Succeeded && run.cause == Cause::Schedule) {
        StoredOutput output;
        output.head = co_await shortOutput(store, run);
        co_return output;
    }
    OutputFields fields;
    for (size_t i = 0; i + 1 < reply.items.size(); i += 2) {
        fields.insert(reply[i].bytes, reply[i + 1].bytes);
    }
    StoredOutput output{joinPieces(fields, "head", 0), countIn(fields, "dropped")};
    const qint64 tailFrom = output.head.size() + output.dropped;
    output.tail = joinPieces(fields, "tail", tailFrom);
    output.missing = std::max<qint64>(0, countIn(fields, "total") - tailFrom - output.tail.size());
    if (output.missing > 0) {
        const Instant now = co_await store->time();
        output.isArriving = epochMs(now) < countIn(fields, "awaited_until");
    }
    co_return output;
}

} // namespace solocron::store
