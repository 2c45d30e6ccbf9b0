#pragma once

#include "job/run.h"

namespace solocron::ui {

/// How far back the Locks page shows who held each lock.
inline constexpr Duration lockHistorySpan = 5min;

/// A stretch of time in which one holder had a lock, or a place in a group.
struct Tenure {
    /// A node, or whatever another program's value names.
    QString holder;
    Instant from;
    /// Nothing while it lasts.
    std::optional<Instant> until;
    /// Nothing for a holder that is not a job's run.
    std::optional<Run> run;
};

} // namespace solocron::ui
