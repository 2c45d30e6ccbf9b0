#include "node/holding/output_sender.h"

namespace solocron::node {
namespace {

constexpr Duration outputInterval = 500ms;
constexpr qint64 mostBacklogBytes = 256 << 20;
constexpr qint64 bytesForEachUpload = 1 << 10;
/// More would not fit with its record; see lib/short_outputs.lua.
constexpr qint64 longestWholeOutput = 850;
constexpr size_t mostUploadsAtOnce = 100;

} // namespace

OutputSender::OutputSender(Link& link, Runs& runs)
    : link_(link), runs_(runs),
      duty_(
          link, [this] { return link_.phase.isJoined() && !link_.phase.isRestoring() && !link_.isAway(); },
          [this] { return send(); }) {}

void OutputSender::started(const HeldRun& held) {
    if (held.job->outputLimit > 0) {
        duty_.runAt(BootClock::now() + outputInterval);
    }
}

void OutputSender::ended(const HeldRun& held, run::Output output, store::Ending& ending) {
    const bool isShort = output.dropped == 0 && output.tail.isEmpty() &&
                         output.head.size() <= std::min(longestWholeOutput, held.job->outputLimit / 2);
    if (isShort && (output.head.isEmpty() || !uploads_.contains(held.run.id))) {
        remove(held.run.id);
        ending.wholeOutput = std::move(output.head);
        return;
    }
    Upload& upload = uploads_[held.run.id];
    upload.stage = Upload::Stage::Ended;
    upload.output.update(std::move(output), held.job->outputLimit);
    if (backlogBytes_ + upload.output.heldBytes() > mostBacklogBytes) {
        onShed(upload.output.keepOnlyLast(bytesForEachUpload), "too much output is waiting for Redis");
    }
    upload.charge = upload.output.heldBytes() + bytesForEachUpload;
    backlogBytes_ += upload.charge;
    ending.printed = upload.output.printed();
}

store::OutputPieces OutputSender::shortRest(const QString& runId, qint64 most) const {
    const auto upload = uploads_.constFind(runId);
    const bool isShort = upload != uploads_.constEnd() && upload->output.unsentBytes() < most;
    return isShort ? upload->output.next(most) : store::OutputPieces();
}

void OutputSender::recorded(const QString& runId, const store::OutputPieces& pieces) {
    const auto upload = uploads_.find(runId);
    if (upload == uploads_.end()) {
        return;
    }
    upload->stage = Upload::Stage::Recorded;
    upload->output.stored(pieces);
    if (upload->output.unsentBytes() == 0) {
        remove(runId);
    } else if (backlogBytes_ > 2 * mostBacklogBytes) {
        onShed(upload->output.unsentBytes(), "too much output is waiting for Redis");
        remove(runId);
    } else {
        giveTurn(runId, *upload);
        duty_.runSoon();
    }
}

void OutputSender::redisForgot() {
    for (Upload& upload : uploads_) {
        upload.output.redisForgot();
    }
}

qint64 OutputSender::unsentBytes() const {
    qint64 bytes = 0;
    for (const Upload& upload : uploads_) {
        bytes += upload.output.unsentBytes();
    }
    return bytes;
}

Task<> OutputSender::send() {
    collectFreshOutput();
    const std::vector<store::MoreOutput> batch = nextBatch();
    std::vector<bool> isStored(batch.size());
    QString refusal = "Redis no longer keeps that run's output";
    try {
        if (!batch.empty()) {
            isStored = co_await store::writeOutput(&link_.session, batch);
        }
    } catch (const redis::Error& error) {
        if (error.failure() != redis::Failure::OutOfMemory) {
            throw;
        }
        refusal = "Redis is full";
    }
    for (size_t i = 0; i < batch.size(); ++i) {
        turns_.pop_front();
        settle(batch[i], isStored[i] ? QString() : refusal);
    }
    if (!turns_.empty()) {
        duty_.runSoon();
    } else if (runs_.going() > 0) {
        duty_.runAt(collectAt_);
    }
}

/// A run's output is read again only once the last reading is sent, so a flood takes no more than its turns.
void OutputSender::collectFreshOutput() {
    if (BootClock::now() < collectAt_) {
        return;
    }
    collectAt_ = BootClock::now() + outputInterval;
    for (const HeldPtr& held : runs_.all()) {
        const QString& runId = held->run.id;
        const auto known = uploads_.constFind(runId);
        if (held->phase != HeldRun::Phase::Going || (known != uploads_.constEnd() && known->hasTurn)) {
            continue;
        }
        if (auto fresh = runs_.runner().freshOutput(runId)) {
            Upload& upload = uploads_[runId];
            upload.output.update(std::move(*fresh), held->job->outputLimit);
            giveTurn(runId, upload);
        }
        onRead(*held);
    }
}

std::vector<store::MoreOutput> OutputSender::nextBatch() {
    std::vector<store::MoreOutput> batch;
    qint64 room = link_.session.bulkBytes();
    for (auto runId = turns_.begin();
         runId != turns_.end() && room > 0 && batch.size() < mostUploadsAtOnce;) {
        const auto upload = uploads_.constFind(*runId);
        if (upload == uploads_.constEnd()) {
            runId = turns_.erase(runId);
            continue;
        }
        batch.push_back({*runId++, upload->output.next(room)});
        room -= upload->output.unsentBytes();
    }
    return batch;
}

void OutputSender::giveTurn(const QString& runId, Upload& upload) {
    if (!std::exchange(upload.hasTurn, true)) {
        turns_.push_back(runId);
    }
}

void OutputSender::settle(const store::MoreOutput& sent, const QString& refusal) {
    const auto upload = uploads_.find(sent.runId);
    if (upload == uploads_.end()) {
        return;
    }
    upload->hasTurn = false;
    if (refusal.isEmpty()) {
        upload->output.stored(sent.pieces);
    }
    const qint64 unsent = upload->output.unsentBytes();
    if (unsent > 0 && refusal.isEmpty()) {
        giveTurn(sent.runId, *upload);
    } else if (upload->stage == Upload::Stage::Going) {
        upload->output.release();
    } else if (upload->stage == Upload::Stage::Recorded) {
        onShed(unsent, refusal);
        remove(sent.runId);
    }
}

void OutputSender::remove(const QString& runId) {
    backlogBytes_ -= uploads_.take(runId).charge;
}

} // namespace solocron::node
