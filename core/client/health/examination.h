#pragma once

#include "client/health/job_case.h"
#include "client/reading/fleet.h"

namespace solocron::client {

/// Jobs as read and judged at one moment.
struct Examination {
    Fleet fleet;
    /// Those of every job.
    std::vector<store::RunningRecord> running;
    std::vector<JobCase> cases;
};

/// Sorted by name. The store and the reader must outlive the call.
Task<Examination> examineAll(store::Store* store, FleetReader* reader);

/// Those that exist, in the order asked for; then the jobs that they run `after`, however far back.
Task<Examination> examineSome(store::Store* store, FleetReader* reader, QStringList names);

} // namespace solocron::client
