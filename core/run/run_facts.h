#pragma once

#include "job/job.h"
#include "job/run.h"

namespace solocron::run {

/// What `${SOLOCRON_…}` stands for in a request: the variables that a command would get.
TextMap placeholderFacts(const Job& job, const Run& run);

} // namespace solocron::run
