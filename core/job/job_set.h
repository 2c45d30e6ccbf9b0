#pragma once

#include "job/job.h"

#include <functional>
#include <vector>

namespace solocron {

/// Gives "jobs.toml:12" for the job at an index, or nothing if it came from no file.
using PlaceOfJob = std::function<QString(size_t index)>;

/// checkJobSet, with each message led by its job's place.
QStringList checkPlacedJobs(const std::vector<JobPtr>& jobs, const PlaceOfJob& placeOf);

} // namespace solocron
