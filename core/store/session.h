#pragma once

#include "job/run.h"
#include "store/redis_clock.h"
#include "store/store.h"

namespace solocron::store {

/// A job's next firing: a time, or never.
using Cursor = std::optional<Instant>;

QByteArray cursorArgument(Cursor cursor);
Cursor parseCursor(const redis::Reply& reply);

/// What a script recorded about firings that no run of this node stands for.
struct Told {
    QString job;
    Outcome outcome;
    QString reason;
    qint64 count;
};

/// One node process's dealings with a namespace. Every call but join() throws Refusal::Kind::Forgot
/// if Redis has forgotten anything since the last join().
class Session {
public:
    Session(Store& store, QString name, std::function<void(const Told&)> told);

    Store& store() { return store_; }
    const QString& holder() const { return holder_; }
    const QString& name() const { return name_; }
    const RedisClock& clock() const { return clock_; }

    /// `peers` are the holders that were alive when this node last heard. True while claims wait for
    /// recovery.
    Task<bool> join(bool redisWasAway, QStringList peers);

    /// Runs a script that starts with as_node, and gives its body's reply.
    Task<redis::Reply> run(const char* script, QByteArrayList arguments, int minReplicas = 0);

private:
    Store& store_;
    QString holder_;
    QString name_;
    std::function<void(const Told&)> told_;
    QByteArray epoch_;
    qint64 lastDrawn_ = 0;
    RedisClock clock_;
};

/// Numbers the requests of a duty that has one under way at a time. Sending the same arguments again
/// gets the first reply, with no second effect.
class RequestSeries {
public:
    RequestSeries(const Session& session, const char* duty) : id_(session.holder().toUtf8() + ':' + duty) {}

    /// The leading arguments of a new request.
    QByteArrayList next() { return {id_, QByteArray::number(++number_)}; }

private:
    QByteArray id_;
    qint64 number_ = 0;
};

} // namespace solocron::store
