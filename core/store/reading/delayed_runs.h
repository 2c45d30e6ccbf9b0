#pragma once

#include "base/time.h"
#include "redis/client.h"
#include "store/keys.h"

#include <QStringList>

#include <optional>
#include <vector>

/// Reads the runs of resources/lua/lib/delayed.lua, with plain, bounded commands.
namespace solocron::store {

struct DelayedRun {
    Instant at;
    QByteArray id;
    QString job;
    /// As a queued record, marked `delayed`.
    QByteArray record;
};

/// The first `limit` that are due by `until`, soonest first. With no jobs, those of every job.
Task<std::vector<DelayedRun>> readDelayedRuns(redis::Client* redis, const Keys* keys, QStringList jobs,
                                              Instant until, qsizetype limit);

Task<std::optional<DelayedRun>> findDelayedRun(redis::Client* redis, const Keys* keys, QString job,
                                               QByteArray id);

} // namespace solocron::store
