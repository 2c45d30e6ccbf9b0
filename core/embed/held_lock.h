#pragma once

#include "base/alarm.h"
#include "store/named_lock.h"

#include <stop_token>

namespace solocron::embed {

/// A named lock that renews itself on the event loop, and says when it can no longer be trusted.
class HeldLock : public std::enable_shared_from_this<HeldLock> {
public:
    HeldLock(redis::Client& redis, const LockSpec& spec, const QString& nodeName);

    /// False if someone else has the key.
    Task<bool> take();
    /// It does not throw.
    Task<> release();
    std::stop_token lost() const { return lost_.get_token(); }

private:
    void trustFrom(BootTime sent);
    void review();
    Task<> renew();
    void lose(const QString& why);

    store::NamedLock lock_;
    std::stop_source lost_;
    BootTime trustedUntil_;
    bool isHeld_ = false;
    Alarm alarm_;
};

} // namespace solocron::embed
