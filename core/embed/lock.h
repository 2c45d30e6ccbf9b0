#pragma once

#include "embed/event_thread.h"
#include "node/options.h"
#include "redis/client.h"

#include <solocron/lock.h>

namespace solocron::embed {

/// The thread and the connection that a node's locks share, so that a busy node delays no renewal.
struct LockThread {
    explicit LockThread(const redis::Settings& settings);
    ~LockThread();
    Q_DISABLE_COPY_MOVE(LockThread)

    EventThread thread{"solocron-lock"};
    std::optional<redis::Client> redis;
};

std::optional<Lock> takeLock(const std::shared_ptr<LockThread>& locks, const LockSpec& spec,
                             const QString& nodeName);

} // namespace solocron::embed
