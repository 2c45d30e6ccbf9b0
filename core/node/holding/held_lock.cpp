#include "node/holding/held_lock.h"

#include "node/holding/trust.h"

#include <QRandomGenerator>

namespace solocron::node {
namespace {

constexpr Duration failedRenewalDelay = 100ms;

store::LockHolder holderWithoutJob(const QString& nodeName) {
    return {.node = nodeName, .token = qint64(QRandomGenerator::system()->generate64() >> 11)};
}

/// Makes the call again for as long as Redis is unreachable and tries are left.
Task<> withTries(Tries tries, std::function<Task<>()> call) {
    for (int triesLeft = tries.count - 1;; --triesLeft) {
        try {
            Task<> attempt = call();
            co_await attempt;
            co_return;
        } catch (const redis::Error& error) {
            if (error.failure() != redis::Failure::Unreachable || triesLeft <= 0) {
                throw;
            }
        }
        if (tries.pause > 0ms) {
            co_await sleepFor(tries.pause);
        }
    }
}

Task<> takeInTime(HeldLock* lock, bool* isOurs) {
    *isOurs = co_await lock->takeOnce();
    if (*isOurs && !lock->hasTimeToStart()) {
        throw redis::Error(redis::Failure::Unreachable, "Redis takes more than half of the ttl of the lock " +
                                                            lock->spec().key + " to answer");
    }
}

} // namespace

HeldLock::HeldLock(redis::Client& redis, LockSpec spec, const store::LockHolder& holder)
    : key_(redis, std::move(spec), holder) {}

HeldLock::HeldLock(redis::Client& redis, LockSpec spec, const QString& nodeName, Listener listener)
    : key_(redis, std::move(spec), holderWithoutJob(nodeName)), listener_(std::move(listener)),
      alarm_(std::in_place, [this] { ring(); }) {}

Task<bool> HeldLock::take(Tries tries) {
    bool isOurs = false;
    Task<> taking = withTries(tries, [this, &isOurs] { return takeInTime(this, &isOurs); });
    co_await taking;
    if (isOurs && alarm_) {
        isRenewing_ = true;
        planRenewal();
    }
    co_return isOurs;
}

Task<bool> HeldLock::takeOnce() {
    return confirm(&store::NamedLock::take);
}

Task<bool> HeldLock::renew() {
    return confirm(&store::NamedLock::renew);
}

void HeldLock::assumeHeld(Duration since) {
    key_.assumeTaken(since);
    confirmedAt_ = BootClock::now();
}

Task<> HeldLock::release(Tries tries) {
    stopRenewing();
    return withTries(tries, [this] { return key_.release(); });
}

BootTime HeldLock::trustedUntil() const {
    return confirmedAt_ ? *confirmedAt_ + trustIn(spec().ttl) : BootTime();
}

bool HeldLock::hasTimeToStart() const {
    return confirmedAt_ && leavesTimeToStart(*confirmedAt_, spec().ttl);
}

Task<bool> HeldLock::confirm(Task<bool> (store::NamedLock::*call)()) {
    const BootTime sent = BootClock::now();
    Task<bool> reply = (key_.*call)();
    const bool isOurs = co_await reply;
    if (isOurs) {
        confirmedAt_ = sent;
    }
    co_return isOurs;
}

void HeldLock::planRenewal() {
    alarm_->set(*confirmedAt_ + renewalInterval(spec().ttl));
}

void HeldLock::ring() {
    if (BootClock::now() >= trustedUntil()) {
        lose("it could not be renewed in time");
        return;
    }
    // In case no answer comes before then.
    alarm_->set(trustedUntil());
    spawn(renewByItself());
}

Task<> HeldLock::renewByItself() {
    // The owner does not know of this call, and may let go of the lock during it.
    const auto self = shared_from_this();
    std::optional<bool> isOurs;
    try {
        isOurs = co_await renew();
    } catch (const redis::Error&) { // NOLINT(bugprone-empty-catch): tried again until the trust ends
    }
    if (!isRenewing_) {
        co_return;
    }
    if (!isOurs) {
        alarm_->setNoLaterThan(BootClock::now() + failedRenewalDelay);
    } else if (*isOurs) {
        planRenewal();
        if (listener_.onRenewed) {
            listener_.onRenewed();
        }
    } else {
        lose("the key is gone, or someone else has it");
    }
}

void HeldLock::stopRenewing() {
    if (std::exchange(isRenewing_, false)) {
        alarm_->cancel();
    }
}

void HeldLock::lose(const QString& why) {
    stopRenewing();
    listener_.onLost(why);
}

} // namespace solocron::node
