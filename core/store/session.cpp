#include "store/session.h"

#include "base/text.h"
#include "store/arguments.h"

namespace solocron::store {

QByteArray cursorArgument(Cursor cursor) {
    return cursor ? argument(*cursor) : "never";
}

Cursor parseCursor(const redis::Reply& reply) {
    return reply.type == redis::Reply::Type::Integer ? Cursor(fromEpochMs(reply.integer)) : std::nullopt;
}

Session::Session(Store& store, QString name, std::function<void(const Told&)> told)
    : store_(store), holder_(randomId()), name_(std::move(name)), told_(std::move(told)) {}

Task<bool> Session::join(bool redisWasAway, QStringList peers) {
    QByteArrayList arguments{randomId().toUtf8(), flag(redisWasAway)};
    for (const QString& peer : peers) {
        arguments.append(peer.toUtf8());
    }
    const redis::Reply reply = co_await run("join", arguments);
    const bool isRecovering = reply[1].number() == 1;
    // A newcomer has nothing to put back, and joins once the others have.
    if (!isRecovering || !epoch_.isEmpty()) {
        epoch_ = reply[0].bytes;
    }
    co_return isRecovering;
}

Task<redis::Reply> Session::run(const char* script, QByteArrayList arguments, int minReplicas) {
    QByteArrayList all{holder_.toUtf8(), name_.toUtf8(), epoch_, QByteArray::number(lastDrawn_)};
    all.append(std::move(arguments));
    const BootTime sent = BootClock::now();
    redis::Reply reply = co_await store_.run(script, std::move(all), minReplicas);
    clock_.observe(std::chrono::microseconds(reply[0].number()), sent, BootClock::now());
    lastDrawn_ = std::max(lastDrawn_, reply[1].number());
    for (const redis::Reply& row : reply[3].items) {
        told_({row[0].text(), outcomeNamed(row[1].text()), row[2].text(), row[3].number()});
    }
    co_return std::move(reply.items.at(2));
}

} // namespace solocron::store
