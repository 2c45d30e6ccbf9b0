#pragma once

#include "job/job.h"

#include <vector>

namespace solocron {

/// A warning about the job at this place in a set.
struct Contention {
    size_t job = 0;
    QString message;
};

/// Where jobs that share a group or a named lock will not do what they probably mean to.
std::vector<Contention> findContention(const std::vector<JobPtr>& jobs, Instant now);

} // namespace solocron
