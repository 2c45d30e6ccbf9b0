#pragma once

#include "support/servers/redis_server.h"

#include <vector>

namespace solocron::test {

using Servers = std::vector<std::unique_ptr<RedisServer>>;

/// Both throw if there is none.
RedisServer& firstAnswering(const Servers& servers);
RedisServer& serverOnPort(const Servers& servers, qint64 port);

/// Blocks until that many replicas have all that the primary has now.
void awaitReplicas(const RedisServer& primary, int count);

} // namespace solocron::test
