#pragma once

#include "base/alarm.h"
#include "store/named_lock.h"

namespace solocron::node {

/// How often to send a call that gets no answer in time. Only the reply may have been lost, and a lock's
/// calls are safe to resend.
struct Tries {
    int count = 1;
    Duration pause{};
};

/// Takes a named lock, keeps it, and knows how long it can be trusted: for a job's run, `exec` and
/// programs alike. Make it with std::make_shared, and keep it until the calls below have returned.
/// They throw redis::Error.
class HeldLock : public std::enable_shared_from_this<HeldLock> {
public:
    struct Listener {
        /// trustedUntil() has moved on. Optional.
        std::function<void()> onRenewed;
        /// Called at most once, and never after release().
        std::function<void(const QString& why)> onLost;
    };

    /// A lock that its owner renews. It has no timer, and so no file descriptor.
    HeldLock(redis::Client& redis, LockSpec spec, const store::LockHolder& holder);
    /// A lock that renews itself from take() until it is released or lost. It belongs to no job.
    HeldLock(redis::Client& redis, LockSpec spec, const QString& nodeName, Listener listener);

    const LockSpec& spec() const { return key_.spec(); }
    /// Why someone else had the key at the last try.
    const store::LockRefusal& refusal() const { return key_.refusal(); }

    /// False if someone else has the key; true only if there is time to start. A reply that is too slow for
    /// that counts as none.
    Task<bool> take(Tries tries);
    /// Sends one request, for an owner that has checks to make before it sends another. False if someone
    /// else has the key. Ask hasTimeToStart() before starting work.
    Task<bool> takeOnce();
    /// False if the key is gone or someone else has it.
    Task<bool> renew();
    /// An earlier process took it this long ago, and has only just stopped renewing it.
    void assumeHeld(Duration since);
    /// Deletes the key, or leaves it until its `hold` ends.
    Task<> release(Tries tries = {});

    /// Whatever the lock protects must have stopped by then. In the past if the key was never taken.
    BootTime trustedUntil() const;
    bool hasTimeToStart() const;

private:
    Task<bool> confirm(Task<bool> (store::NamedLock::*call)());
    void planRenewal();
    void ring();
    Task<> renewByItself();
    void stopRenewing();
    void lose(const QString& why);

    store::NamedLock key_;
    /// When the last request that found the key ours was sent.
    std::optional<BootTime> confirmedAt_;

    // Only for a lock that renews itself.
    Listener listener_;
    std::optional<Alarm> alarm_;
    bool isRenewing_ = false;
};

} // namespace solocron::node
