#pragma once

#include "redis/link.h"

namespace solocron::redis {

/// Finds the primary of a Sentinel service, and keeps a link on it.
class Sentinels {
public:
    Sentinels(Dispatcher* dispatcher, const Target* target, Link* link);

    Task<ConnectionPtr> connectToPrimary();
    /// Call before each request. A deposed primary takes writes for seconds, so a link in use keeps asking.
    void watch();

private:
    Task<Address> askAny(ConnectionPtr* connection);
    Task<Address> ask(ConnectionPtr* connection, Address sentinel);
    Task<> confirm();
    void passOver(const Address& sentinel);

    Dispatcher* dispatcher_;
    const Target* target_;
    Link* link_;
    /// The first is asked first.
    QList<Address> addresses_;
    ConnectionPtr watching_;
    BootTime asked_;
    bool confirming_ = false;
};

} // namespace solocron::redis
