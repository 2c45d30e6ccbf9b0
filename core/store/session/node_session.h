#pragma once

#include "job/run.h"
#include "store/session/batch_size.h"
#include "store/session/holder.h"
#include "store/session/redis_clock.h"
#include "store/store.h"

namespace solocron::store {

/// A job's next firing: a time, or never.
using Cursor = std::optional<Instant>;

QByteArray cursorArgument(Cursor cursor);
Cursor parseCursor(const redis::Reply& reply);

/// A run's record in the queue, as it was at one time.
struct QueuedRun {
    QByteArray id;
    QByteArray job;
    QByteArray record;
    Instant seenAt;
};

/// What scripts have to tell a node besides their replies (see lib/notices.lua). Each may be left empty.
struct Notices {
    /// Firings got a record that no run of this node stands for.
    std::function<void(const QString& job, Outcome, const QString& reason, qint64 count)> onPassed;
    std::function<void(const QueuedRun&)> onQueued;
    /// A step was left out, because odd data is stored under the job's keys or, with no job, under another.
    std::function<void(const QString& job, const QString& error)> onFailed;

    void deliver(const char* script, const redis::Reply& notices, Instant at) const;
};

/// One node process's dealings with a namespace. Every call but join() throws Refusal::Kind::Forgot
/// if Redis has forgotten anything since the last join().
///
/// Claims, renewals, heartbeats and the ends of runs have one connection. Whatever is large and can wait has
/// another, the bulk one, so that it never holds them up.
class NodeSession {
public:
    NodeSession(Store& store, Store& bulkStore, QString name, Notices notices, const Holder& holder = {});

    Store& store() { return store_; }
    Store& bulkStore() { return bulkStore_; }
    /// How much the next request should carry.
    qsizetype batchBytes() const { return batch_.bytes(); }
    qsizetype bulkBytes() const { return bulkBatch_.bytes(); }
    const QString& holder() const { return holder_; }
    const QString& name() const { return name_; }
    const RedisClock& clock() const { return clock_; }
    const QByteArray& epoch() const { return epoch_; }
    /// Before join(): an earlier process of this holder was given this run in that epoch, by `givenAt`.
    void inherit(const Run& run, const QByteArray& epoch, BootTime givenAt);
    /// Redis has lost data since the latest of those runs was given.
    bool hasInheritedLoss() const { return !inheritedEpoch_.isEmpty() && inheritedEpoch_ != epoch_; }
    qint64 inheritedRequests() const { return inheritedRequests_; }
    /// Redis may have forgotten the runs with tokens up to this.
    qint64 forgottenUntil() const { return forgottenUntil_; }

    /// `peers` are the holders that were alive when this node last heard. True while claims wait for
    /// recovery.
    Task<bool> join(bool redisWasAway, QStringList peers);

    /// Every reply sets clock(), which is then behind by as long as the script ran. This sets it more
    /// closely.
    Task<> readClock();

    /// Runs a script that uses lib/node_request.lua, and gives its own reply.
    Task<redis::Reply> run(const char* script, QByteArrayList arguments, int minReplicas = 0);
    /// The same, on the bulk connection.
    Task<redis::Reply> runBulk(const char* script, QByteArrayList arguments);

private:
    Task<redis::Reply> send(Store* store, BatchSize* batch, const char* script, QByteArrayList arguments,
                            int minReplicas);

    Store& store_;
    Store& bulkStore_;
    BatchSize batch_{128 << 10, 128 << 10, 500ms};
    BatchSize bulkBatch_{16 << 10, 256 << 10, 150ms};
    Duration roundTrip_ = Duration::max();
    bool usesInfo_ = true;
    /// How often a call has been refused as Forgot.
    int losses_ = 0;
    QString holder_;
    qint64 inheritedRequests_;
    QString name_;
    Notices notices_;
    QByteArray epoch_;
    QByteArray inheritedEpoch_;
    qint64 lastDrawn_ = 0;
    qint64 forgottenUntil_ = 0;
    RedisClock clock_;
};

/// Gives the result of a call on the bulk connection. If that fails, it throws Refusal::Kind::BulkFailed.
template <typename Result>
Task<Result> inBulk(Task<Result> call) {
    try {
        Result result = co_await call;
        co_return result;
    } catch (const redis::Error& error) {
        if (error.failure() == redis::Failure::Unreachable) {
            throw Refusal(Refusal::Kind::BulkFailed, error.message());
        }
        throw;
    }
}

/// Numbers the requests of a duty that has one under way at a time. Sending the same arguments again
/// gets the first reply, with no second effect.
class RequestSeries {
public:
    RequestSeries(const NodeSession& session, const char* duty)
        : id_(session.holder().toUtf8() + ':' + duty), number_(session.inheritedRequests()) {}

    /// The leading arguments of a new request.
    QByteArrayList next() { return {id_, QByteArray::number(++number_)}; }

private:
    QByteArray id_;
    qint64 number_;
};

} // namespace solocron::store
