#pragma once

#include "client/health/symptom.h"
#include "client/reading/fleet.h"

namespace solocron::client {

/// Why the job's firings are being passed over, if they will be until someone acts.
std::optional<Symptom> stuckFiringsOf(JobCase& jobCase, const Fleet& fleet);

/// Whether its cursor is further behind than claiming it takes. Nothing is stored when that happens.
bool isCursorLate(const JobStatus& job, Instant now);

} // namespace solocron::client
