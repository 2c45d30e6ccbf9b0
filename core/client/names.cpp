#include "client/job_status.h"
#include "client/lock_status.h"
#include "client/node_status.h"

#include <array>

namespace solocron::client {

QLatin1String nameOf(JobState state) {
    constexpr std::array names{"active", "paused", "unserved", "retired"};
    return QLatin1String(names.at(static_cast<size_t>(state)));
}

QLatin1String nameOf(NodeState state) {
    constexpr std::array names{"up", "draining", "silent", "stopped"};
    return QLatin1String(names.at(static_cast<size_t>(state)));
}

QLatin1String nameOf(LockKind kind) {
    constexpr std::array names{"lease", "lock", "shedlock", "redisson", "plain", "group"};
    return QLatin1String(names.at(static_cast<size_t>(kind)));
}

} // namespace solocron::client
