#pragma once

#include "base/time.h"
#include "client/group_status.h"

#include <optional>
#include <vector>

namespace solocron::client {

/// Lease, Lock and Group are Solocron's; the rest are other programs' keys.
enum class LockKind { Lease, Lock, ShedLock, Redisson, Plain, Group };

QLatin1String nameOf(LockKind kind);

/// Other programs' keys to show: a glob, as for SCAN.
struct WatchPattern {
    QString glob;
    /// By default, the connection's database.
    std::optional<int> db;

    bool operator==(const WatchPattern&) const = default;
};

/// A key that exists now. Key and database identify it.
struct LockStatus {
    QByteArray key;
    int db = 0;
    /// For Redisson, the holder's field. Cut at `valueLimit` bytes, and then it cannot be unlocked.
    QByteArray value;
    static constexpr int valueLimit = 4096;
    LockKind kind = LockKind::Plain;

    /// The job that holds it or, for another program's key, a job that names it as its lock.
    QString job;
    QString runId;
    /// A node, a host or a Redisson client; empty where the value does not say.
    QString holder;
    /// Known only where the holder is a node.
    std::optional<bool> holderAlive;
    std::optional<qint64> fencingToken;
    std::optional<Instant> takenAt;

    /// What was left at `readAt`, on Redis's clock. Nothing: it never expires.
    std::optional<Duration> ttl;
    Instant readAt;
    /// The TTL just after it is taken or renewed, where that is known.
    std::optional<Duration> length;

    /// Only for a group, which has no one job or holder, and whose `value` is a summary in words.
    std::optional<GroupStatus> group;
};

struct LockListing {
    std::vector<LockStatus> locks;
    /// Why some are not shown, such as keys that the account may not read.
    QString problem;
};

} // namespace solocron::client
