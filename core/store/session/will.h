#pragma once

#include "base/task.h"
#include "redis/settings.h"

namespace solocron::store {

/// What a node leaves with its guard, so that its leases and locks can be freed if it dies.
struct Will {
    redis::Settings redis;
    QString space;
    QString holder;
    /// The process of a worker's application, or 0. The runs go on for as long as it does.
    int application = 0;

    /// With the passwords: only for a pipe to solocron-release.
    QByteArray serialize() const;
    /// Throws InputError.
    static Will deserialize(const QByteArray& bytes);
};

/// Frees the holder's named locks and leases, and records its runs as lost. None of them may be left.
Task<> execute(Will will);

} // namespace solocron::store
