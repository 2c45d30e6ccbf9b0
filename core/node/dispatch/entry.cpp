#include "node/dispatch/entry.h"

#include "node/dispatch/catch_up.h"

namespace solocron::node {

Entry::Entry(Agenda& agenda, JobPtr job, CallbackPtr callback, bool labelsMatch)
    : agenda_(agenda), job_(std::move(job)), callback_(std::move(callback)), labelsMatch_(labelsMatch) {}

Entry::~Entry() {
    agenda_.place(*this, std::nullopt);
}

void Entry::reloaded(JobPtr job, CallbackPtr callback) {
    job_ = std::move(job);
    callback_ = std::move(callback);
}

void Entry::replaces(const Entry& older) {
    turn_ = older.turn_;
    if (older.job_->scheduleDigest == job_->scheduleDigest) {
        furthestCursor_ = older.furthestCursor_;
    }
}

void Entry::dropped() {
    standing_ = Standing::Dropped;
    updateAgenda();
}

bool Entry::doubtStanding() {
    if (!isInForce() && !isOutdated()) {
        isOfferStale_ = true;
        return false;
    }
    standing_ = Standing::Unoffered;
    updateAgenda();
    return true;
}

store::Offer Entry::beginOffer(bool isRestoring) {
    isOfferStale_ = false;
    return {job_, labelsMatch_, rank_, isRestoring ? furthestCursor_ : std::nullopt};
}

void Entry::offerAnswered(const store::OfferReply& reply, Instant now) {
    if (standing_ == Standing::Dropped) {
        return;
    }
    standing_ = reply.isInForce ? Standing::InForce : Standing::Outdated;
    rank_ = reply.rank;
    if (reply.isInForce) {
        sawCursor(reply.cursor);
        overtaken_ = cursor_ && !overtaken_ ? firingsOvertaken(*job_, *cursor_, now) : overtaken_;
    }
    updateAgenda();
}

void Entry::setPreferred(bool isPreferred) {
    isPreferred_ = isPreferred;
    updateAgenda();
}

void Entry::foundOverdue(Instant cursor) {
    isOverdue_ = true;
    overdueAt_ = cursor;
    if (isInForce()) {
        sawCursor(cursor);
    }
    updateAgenda();
}

void Entry::noLongerOverdue() {
    isOverdue_ = false;
    updateAgenda();
}

void Entry::redisForgot(std::optional<Instant> scannedUntil) {
    if (isOutdated()) {
        furthestCursor_.reset();
    }
    if (isOverdue_ && !furthestCursor_) {
        raiseFurthestCursor(overdueAt_);
    }
    // With no rank, Redis never had this definition, so the scan says nothing about it.
    if (scannedUntil && !isOverdue_ && !rank_.isEmpty()) {
        const Schedule& schedule = job_->schedule;
        raiseFurthestCursor(schedule.fixedDelay() ? *scannedUntil + 1ms : schedule.next(*scannedUntil));
    }
}

void Entry::fellBehind() {
    isBehind_ = true;
    updateAgenda();
}

bool Entry::beginCatchUp(Instant now) {
    isBehind_ = false;
    if (isOursToClaim() && !hasUnrecordedRuns() && *cursor_ <= now) {
        return true;
    }
    updateAgenda();
    return false;
}

void Entry::cursorMoved(store::Cursor cursor, Instant now) {
    overtaken_.reset();
    sawCursor(cursor);
    isOverdue_ = isOverdue_ && cursor && *cursor <= now;
    updateAgenda();
}

void Entry::cursorUnreadable() {
    cursor_.reset();
    updateAgenda();
}

void Entry::runEnded(Instant at) {
    ++unrecordedRuns_;
    if (job_->schedule.fixedDelay()) {
        raiseFurthestCursor(job_->schedule.afterRun(at));
    }
}

void Entry::runRecorded() {
    --unrecordedRuns_;
    updateAgenda();
}

void Entry::sawCursor(store::Cursor cursor) {
    if (cursor != cursor_) {
        overtaken_.reset();
    }
    cursor_ = cursor;
    raiseFurthestCursor(cursor);
}

/// A cursor of "never" is further than any time.
void Entry::raiseFurthestCursor(store::Cursor cursor) {
    if (!furthestCursor_ || !cursor || (*furthestCursor_ && *cursor > **furthestCursor_)) {
        furthestCursor_ = cursor;
    }
}

void Entry::updateAgenda() {
    agenda_.place(*this, isOursToClaim() && !isBehind_ ? cursor_ : std::nullopt);
}

} // namespace solocron::node
