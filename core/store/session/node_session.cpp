#include "store/session/node_session.h"

#include "base/text.h"
#include "store/arguments.h"

namespace solocron::store {

QByteArray cursorArgument(Cursor cursor) {
    return cursor ? argument(*cursor) : "never";
}

Cursor parseCursor(const redis::Reply& reply) {
    return reply.type == redis::Reply::Type::Integer ? Cursor(fromEpochMs(reply.integer)) : std::nullopt;
}

void Notices::deliver(const char* script, const redis::Reply& notices, Instant at) const {
    for (const redis::Reply& notice : notices.items) {
        const QByteArray& kind = notice[0].bytes;
        if (kind == "passed" && onPassed) {
            onPassed(notice[1].text(), outcomeNamed(notice[2].text()), notice[3].text(), notice[4].number());
        } else if (kind == "queued" && onQueued) {
            onQueued({notice[2].bytes, notice[1].bytes, notice[3].bytes, at});
        } else if (kind == "failed" && onFailed) {
            onFailed(notice[1].text(), withSourcePlaces(script, notice[2].text()));
        }
    }
}

NodeSession::NodeSession(Store& store, Store& bulkStore, QString name, Notices notices, const Holder& holder)
    : store_(store), bulkStore_(bulkStore), holder_(holder.id.isEmpty() ? randomId() : holder.id),
      inheritedRequests_(holder.lastRequest), name_(std::move(name)), notices_(std::move(notices)) {}

void NodeSession::inherit(const Run& run, const QByteArray& epoch, BootTime givenAt) {
    clock_.observe(run.startedAt->time_since_epoch(), givenAt, givenAt);
    if (*run.fencingToken > lastDrawn_) {
        lastDrawn_ = *run.fencingToken;
        epoch_ = inheritedEpoch_ = epoch;
    }
}

Task<bool> NodeSession::join(bool redisWasAway, QStringList peers) {
    QByteArrayList arguments{randomId().toUtf8(), flag(redisWasAway)};
    for (const QString& peer : peers) {
        arguments.append(peer.toUtf8());
    }
    const qint64 drawnBefore = lastDrawn_;
    const redis::Reply reply = co_await run("node/join", arguments);
    if (epoch_ != inheritedEpoch_ || epoch_ != reply[0].bytes) {
        forgottenUntil_ = drawnBefore;
    }
    const bool isRecovering = reply[1].number() == 1;
    // A newcomer has nothing to put back, and joins once the others have.
    if (!isRecovering || !epoch_.isEmpty()) {
        epoch_ = reply[0].bytes;
    }
    co_return isRecovering;
}

Task<> NodeSession::readClock() {
    const redis::Command ask{{"TIME"}, store_.keys().meta()};
    const BootTime sent = BootClock::now();
    const redis::Reply time = co_await store_.redis().call(ask);
    clock_.observe(std::chrono::seconds(time[0].number()) + std::chrono::microseconds(time[1].number()), sent,
                   BootClock::now());
}

Task<redis::Reply> NodeSession::run(const char* script, QByteArrayList arguments, int minReplicas) {
    return send(&store_, &batch_, script, std::move(arguments), minReplicas);
}

Task<redis::Reply> NodeSession::runBulk(const char* script, QByteArrayList arguments) {
    return inBulk(send(&bulkStore_, &bulkBatch_, script, std::move(arguments), 0));
}

Task<redis::Reply> NodeSession::send(Store* store, BatchSize* batch, const char* script,
                                     QByteArrayList arguments, int minReplicas) {
    const int losses = losses_;
    const qsizetype bytes = BatchSize::of(arguments);
    QByteArrayList all{holder_.toUtf8(), name_.toUtf8(), epoch_, QByteArray::number(lastDrawn_),
                       flag(usesInfo_)};
    all.append(std::move(arguments));
    const BootTime sent = BootClock::now();
    redis::Reply reply;
    try {
        reply = co_await store->run(script, std::move(all), minReplicas);
    } catch (const redis::Error& error) {
        if (error.failure() == redis::Failure::Unreachable) {
            batch->unanswered(bytes);
        }
        throw;
    } catch (const Refusal& refusal) {
        if (refusal.kind() == Refusal::Kind::NoInfo) {
            usesInfo_ = false;
        } else if (losses == losses_) {
            losses_ += refusal.kind() == Refusal::Kind::Forgot ? 1 : 0;
            throw;
        }
    }
    // One connection can overtake the other. A reply from before a loss that the node has since heard of
    // counts as lost, because the node has already taken stock of what it holds.
    if (reply.items.size() < 4 || losses != losses_) {
        throw Refusal(Refusal::Kind::Later, "Redis is to be asked again");
    }
    const BootTime received = BootClock::now();
    const auto took = std::chrono::floor<Duration>(received - sent);
    roundTrip_ = std::min(roundTrip_, took);
    batch->answered(bytes, took - roundTrip_);
    clock_.observe(std::chrono::microseconds(reply[0].number()), sent, received);
    lastDrawn_ = std::max(lastDrawn_, reply[1].number());
    notices_.deliver(script, reply[3], fromEpochMs(reply[0].number() / 1000));
    co_return std::move(reply.items.at(2));
}

} // namespace solocron::store
