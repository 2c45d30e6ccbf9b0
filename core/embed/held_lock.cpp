#include "embed/held_lock.h"

#include "base/log.h"
#include "node/runs.h"

#include <QRandomGenerator>

namespace solocron::embed {
namespace {

constexpr Duration renewAgainAfter = 100ms;

qint64 uniqueToken() {
    return qint64(QRandomGenerator::system()->generate64() >> 1);
}

} // namespace

HeldLock::HeldLock(redis::Client& redis, const LockSpec& spec, const QString& nodeName)
    : lock_(redis, spec, {.node = nodeName, .token = uniqueToken()}), alarm_([this] { review(); }) {}

Task<bool> HeldLock::take() {
    // A second try finds the key that the first took, if only the reply was lost.
    for (int triesLeft = 1;; --triesLeft) {
        const BootTime sent = BootClock::now();
        try {
            isHeld_ = co_await lock_.take();
        } catch (const redis::Error& error) {
            if (triesLeft == 0 || error.failure() != redis::Failure::Unreachable) {
                throw;
            }
            continue;
        }
        if (!isHeld_) {
            co_return false;
        }
        if (BootClock::now() < sent + lock_.spec().ttl / 2) {
            trustFrom(sent);
            co_return true;
        }
        if (triesLeft == 0) {
            throw Error("Redis answers too slowly for the ttl of the lock " + lock_.spec().key);
        }
    }
}

Task<> HeldLock::release() {
    isHeld_ = false;
    alarm_.cancel();
    try {
        co_await lock_.release();
    } catch (const Error& error) {
        log::warning("a lock is left to expire", {{"key", lock_.spec().key}, {"error", error.message()}});
    }
}

void HeldLock::trustFrom(BootTime sent) {
    trustedUntil_ = sent + node::trustIn(lock_.spec().ttl);
    alarm_.set(sent + node::renewalInterval({.lease = lock_.spec().ttl}));
}

void HeldLock::review() {
    if (BootClock::now() >= trustedUntil_) {
        lose("it could not be renewed in time");
        return;
    }
    alarm_.set(trustedUntil_);
    spawn(renew());
}

Task<> HeldLock::renew() {
    const auto self = shared_from_this();
    const BootTime sent = BootClock::now();
    std::optional<bool> isOurs;
    try {
        isOurs = co_await lock_.renew();
    } catch (const redis::Error&) { // NOLINT(bugprone-empty-catch): it tries again until its trust ends.
    }
    if (!isHeld_) {
        co_return;
    }
    if (!isOurs) {
        alarm_.setNoLaterThan(BootClock::now() + renewAgainAfter);
    } else if (*isOurs) {
        trustFrom(sent);
    } else {
        lose("its key is gone or has another holder");
    }
}

void HeldLock::lose(const QString& why) {
    isHeld_ = false;
    alarm_.cancel();
    lost_.request_stop();
    log::warning("a lock was lost: " + why, {{"key", lock_.spec().key}});
}

} // namespace solocron::embed
