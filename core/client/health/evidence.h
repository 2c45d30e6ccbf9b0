#pragma once

#include "client/health/job_case.h"

namespace solocron::client {

/// Whether its health depends on more than its hash and its running runs.
bool wantsEvidence(const JobCase& jobCase, Instant now);

/// Reads the evidence of those that want it and have none. That of a group is always read afresh, since it
/// changes while the job does not. The cases must outlive the call.
Task<> gatherEvidence(store::Store* store, std::vector<JobCase*> cases, Instant now);

} // namespace solocron::client
