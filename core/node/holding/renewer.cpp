#include "node/holding/renewer.h"

#include "base/log.h"
#include "store/session/reports.h"

namespace solocron::node {
namespace {

bool mayTakeBack(const HeldRun& held) {
    if (held.phase == HeldRun::Phase::Going && held.job->onLeaseLost == OnLeaseLost::Continue) {
        return true;
    }
    // Once its lease would have run out anyway, a later run may have come and gone.
    return held.mayTakeBack && BootClock::now() < held.leaseTrustedUntil;
}

} // namespace

Renewer::Renewer(Link& link, Runs& runs)
    : link_(link), runs_(runs),
      duty_(link, [this] { return link_.phase.isJoined(); }, [this] { return renewDue(); }) {}

void Renewer::takeBackAll() {
    ++losses_;
    outOfTouchWithLock_.clear();
    for (const HeldPtr& held : runs_.all()) {
        held->mayTakeBack = true;
        held->renewAt = BootClock::now();
    }
    duty_.runSoon();
}

bool Renewer::hasTakenBackAll() const {
    return std::ranges::none_of(runs_.all(), [this](const HeldPtr& held) {
        const bool isOnlyLockMissing = outOfTouchWithLock_.contains(held->run.id);
        return held->mayTakeBack && held->phase != HeldRun::Phase::Ended && !isOnlyLockMissing;
    });
}

std::vector<HeldPtr> Renewer::dueRuns() const {
    constexpr size_t batchSize = 500;
    const BootTime now = BootClock::now();
    std::vector<HeldPtr> due;
    qsizetype room = link_.session.batchBytes();
    for (const HeldPtr& held : runs_.all()) {
        // Renewing a little early lets runs share a call.
        const bool isDue = held->renewAt - held->renewsEvery() / 4 <= now;
        if (isDue && held->phase != HeldRun::Phase::Ended && due.size() < batchSize && room > 0) {
            due.push_back(held);
            room -= held->record.size();
        }
    }
    return due;
}

Task<> Renewer::renewDue() {
    const std::vector<HeldPtr> due = dueRuns();
    std::vector<store::Renewal> renewals;
    renewals.reserve(due.size());
    for (const HeldPtr& held : due) {
        renewals.push_back({held->record, held->job->lease, mayTakeBack(*held)});
    }
    const BootTime sent = BootClock::now();
    std::vector<bool> isHeld;
    if (!due.empty()) {
        isHeld = co_await store::renew(&link_.session, std::move(renewals));
    }
    for (size_t i = 0; i < due.size(); ++i) {
        if (!isHeld[i]) {
            lose(due[i], "its lease");
            continue;
        }
        due[i]->leaseTrustedUntil = sent + trustIn(due[i]->job->lease);
        if (!due[i]->lock) {
            confirm(*due[i], sent);
            continue;
        }
        due[i]->renewAt = sent + due[i]->renewsEvery();
        if (!awaitingLock_.contains(due[i]->run.id)) {
            spawn(keepLock(due[i], sent));
        }
    }
    outOfTouchWithLock_.removeIf([this](const QString& runId) { return !runs_.all().contains(runId); });
    for (const HeldPtr& held : runs_.all()) {
        if (held->phase != HeldRun::Phase::Ended) {
            duty_.runAt(held->renewAt);
        }
    }
}

/// After `hold`, another program may have run the firing and let the key go.
bool Renewer::isTooLateForLock(const HeldRun& held) const {
    const Duration hold = held.lock->spec().hold;
    return hold > 0ms && held.run.cause == Cause::Schedule && held.run.attempt == 1 &&
           link_.now() - held.run.scheduledAt > hold;
}

Task<> Renewer::keepLock(HeldPtr held, BootTime sent) {
    awaitingLock_.insert(held->run.id);
    bool isOpen = true;
    try {
        co_await takeOrRenewLock(held, sent);
        outOfTouchWithLock_.remove(held->run.id);
    } catch (const redis::Error& error) {
        isOpen = error.failure() != redis::Failure::Closed;
        if (isOpen) {
            noteLockFailure(held, error);
        }
    } catch (const Error&) {
        // The next renewal meets the same refusal, and deals with it.
        held->renewAt = BootClock::now();
    }
    awaitingLock_.remove(held->run.id);
    if (isOpen) {
        duty_.runAt(held->renewAt);
        link_.waiters.wakeAll();
    }
}

void Renewer::noteLockFailure(const HeldPtr& held, const redis::Error& error) {
    const QString problem = "the lock " + held->lock->spec().key + " was out of reach: " + error.message();
    link_.onRedisError();
    if (!outOfTouchWithLock_.contains(held->run.id) && !link_.isAway()) {
        log::warning("a run's lock is out of reach; trying again", {{"job", held->run.job},
                                                                    {"run", held->run.id},
                                                                    {"key", held->lock->spec().key},
                                                                    {"error", error.message()}});
    }
    outOfTouchWithLock_.insert(held->run.id);
    held->renewAt = BootClock::now() + 100ms;
    const Instant claimedAt = held->run.startedAt.value_or(held->run.scheduledAt);
    if (held->phase == HeldRun::Phase::Preparing && link_.now() - claimedAt > held->job->maxLate) {
        runs_.abandon(held, Outcome::Missed, problem);
    }
}

Task<> Renewer::takeOrRenewLock(HeldPtr held, BootTime sent) {
    const QString key = held->lock->spec().key;
    const bool isFirst = held->phase == HeldRun::Phase::Preparing;
    if (isFirst && isTooLateForLock(*held)) {
        runs_.abandon(held, Outcome::Missed, "it was later than the hold of the lock " + key);
    }
    if (held->phase == HeldRun::Phase::Ended) {
        co_return;
    }
    // A key that went with a wipe is left for its holder to take back.
    if (isFirst && link_.phase.isRecovering()) {
        held->mayTakeBack = held->mayTakeBack && !link_.phase.isJoined();
        held->renewAt = sent + 100ms;
        co_return;
    }
    const int losses = losses_;
    bool isOurs = false;
    try {
        // No resend here: the next step first renews the lease, which shows whether Redis has forgotten.
        Task<bool> call = isFirst || mayTakeBack(*held) ? held->lock->takeOnce() : held->lock->renew();
        isOurs = co_await call;
    } catch (const redis::Error& error) {
        if (!error.isAnswer() || held->phase != HeldRun::Phase::Preparing) {
            throw;
        }
        runs_.abandon(held, Outcome::Failed, "cannot take the lock " + key + ": " + error.message());
        co_return;
    }
    if (isFirst == isOurs) {
        // A new key or a missing one means nothing if Redis has just forgotten.
        co_await store::confirmEpoch(&link_.session);
    }
    if (losses != losses_) {
        held->renewAt = BootClock::now();
    } else if (isOurs) {
        confirm(*held, sent);
    } else if (held->phase == HeldRun::Phase::Preparing) {
        runs_.abandon(held, Outcome::Skipped, store::reasonFor(key, held->lock->refusal()));
    } else {
        lose(held, "the lock " + key);
    }
}

void Renewer::confirm(HeldRun& held, BootTime sent) {
    // If Redis has forgotten since the renewal was sent, the keys have to be taken back once more.
    held.mayTakeBack = held.mayTakeBack && !link_.phase.isJoined();
    held.renewAt = held.mayTakeBack ? sent : sent + held.renewsEvery();
    if (held.phase == HeldRun::Phase::Going) {
        runs_.runner().extend(held.run.id, held.trustedUntil());
    } else if (held.phase == HeldRun::Phase::Preparing && leavesTimeToStart(sent, held.job->lease) &&
               (!held.lock || held.lock->hasTimeToStart())) {
        runs_.start(held);
    }
}

void Renewer::lose(const HeldPtr& held, const QString& what) {
    held->mayTakeBack = false;
    held->renewAt = BootClock::now() + held->renewsEvery();
    if (held->phase == HeldRun::Phase::Preparing) {
        runs_.abandon(held, Outcome::Missed, "its claim was confirmed only after its lease had run out");
    } else if (held->phase == HeldRun::Phase::Going && held->job->onLeaseLost == OnLeaseLost::Stop) {
        runs_.runner().kill(held->run.id, Outcome::Lost, "it lost " + what);
    } else if (held->phase == HeldRun::Phase::Going) {
        log::warning("a run goes on without " + what, {{"job", held->run.job}, {"run", held->run.id}});
    }
}

} // namespace solocron::node
