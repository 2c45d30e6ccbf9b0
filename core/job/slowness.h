#pragma once

#include "job/job.h"

namespace solocron {

/// With no `slow_after`, this many of a job's last successes say how long its runs may take.
inline constexpr int successesThatSetPace = 20;
inline constexpr Duration leastSlowMargin = 10s;

inline Duration slowAfterSuccessOf(Duration longest) {
    return std::max(3 * longest, longest + leastSlowMargin);
}

/// A shorter run says nothing about the job's health.
inline Duration soonestSlow(const Job& job) {
    return std::min(job.slowAfter.value_or(leastSlowMargin), leastSlowMargin);
}

} // namespace solocron
