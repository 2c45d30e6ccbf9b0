#pragma once

#include "redis/reply.h"
#include "redis/settings.h"

#include <QByteArrayList>

#include <memory>

namespace solocron::test {

class RedisServer;

/// Real Redis processes in one of the shapes that we support. Every function blocks without running
/// an event loop, and throws if the servers do not do as asked.
class Deployment {
public:
    Deployment() = default;
    virtual ~Deployment() = default;
    Q_DISABLE_COPY_MOVE(Deployment)

    virtual QString url() const = 0;
    virtual redis::Settings settings() const { return {.url = url()}; }
    /// The server that takes writes to the key now.
    virtual RedisServer& primary(const QByteArray& key) = 0;
    /// Another process becomes the key's primary, with all the data: a replica, while the old primary
    /// stays up. A single server restarts.
    virtual void failover(const QByteArray& key) = 0;
};

} // namespace solocron::test
