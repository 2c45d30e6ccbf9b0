#pragma once

#include "client/health/symptom.h"

namespace solocron::client {

/// The scheduled time of the job's earliest firing that has yet to succeed, the jobs before it aside.
Instant earliestOpenFiring(const JobCase& jobCase);

} // namespace solocron::client
