#pragma once

#include "job/run.h"

#include <vector>

namespace solocron::ui {

/// How a running run is getting on.
struct Pace {
    /// From 0 to 1: by its own progress or, if it gives none, by the usual length.
    std::optional<double> share;
    /// Nothing if there is nothing to go by, or the usual end has passed.
    std::optional<Instant> expectedEnd;
    /// The median of the recent successes.
    std::optional<Duration> usual;
    /// It has lasted, or by its progress will last, longer than any of them and half as long again as usual.
    bool isSlower = false;
};

Pace paceOf(const Run& run, const std::vector<Run>& successes, Instant now);
/// "Should end in 8 s, at 04:31:10 · usually takes 20 s".
QString paceText(const Pace& pace, Instant now);

} // namespace solocron::ui
