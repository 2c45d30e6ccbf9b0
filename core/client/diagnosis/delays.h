#pragma once

#include "base/task.h"
#include "client/job_status.h"
#include "client/reading/fleet.h"

namespace solocron::client {

/// The node of release 0.1 for which the job's delayed runs wait, if there is one. The rule is that of
/// demands.objection in resources/lua/lib/demands.lua.
const Member* nodeThatHoldsDelayedRuns(const JobStatus& job, const Fleet& fleet);

/// How many delayed runs the job has and when the first is due, as a sentence; empty if it has none.
Task<QString> describeDelayedRuns(store::Store* store, QString job, Instant now);

} // namespace solocron::client
