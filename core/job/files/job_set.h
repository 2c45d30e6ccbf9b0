#pragma once

#include "job/job.h"

#include <functional>
#include <vector>

namespace solocron {

/// Gives "jobs.toml:12" for the job at an index, or nothing if it came from no file.
using PlaceOfJob = std::function<QString(size_t index)>;

using WarningSink = std::function<void(const QString& warning)>;

/// checkJobSet, with each message led by its job's place. The warnings are not gathered: an `after` in
/// [defaults] can cause millions.
void checkPlacedJobs(const std::vector<JobPtr>& jobs, const PlaceOfJob& placeOf, const WarningSink& warn);

} // namespace solocron
