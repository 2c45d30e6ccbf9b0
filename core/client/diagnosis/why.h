#pragma once

#include "client/job_status.h"
#include "client/lock_status.h"
#include "client/reading/fleet.h"

namespace solocron::client {

/// All that `why` knows of one job.
struct Situation {
    JobStatus job;
    Fleet fleet;
    /// The time asked about, if it is not now.
    std::optional<Instant> at;
    /// Queued, running and final records from around that time.
    std::vector<Run> records;
    /// The queued run that may start first.
    std::optional<Run> firstQueued;
    /// Its leases and its named lock, where they are held.
    std::vector<LockStatus> locks;
    std::optional<GroupStatus> group;
    /// The jobs of its `after` that have yet to succeed.
    QStringList awaited;

    Instant now() const { return fleet.meta.now; }
};

/// What became of the last firing.
QString explainLastFiring(const Situation& situation);

/// What holds the job back now, what would mend that, and what comes next.
QString explainPresent(const Situation& situation);

} // namespace solocron::client
