#pragma once

#include "base/time.h"

#include <QStringList>

namespace solocron::faults {

/// A way to break the product from outside, to show that the checker notices.
enum class Sabotage { None, Claim, Guard };

struct Plan {
    quint32 seed = 1;
    /// single, sentinel or cluster.
    QString deployment = "single";
    int jobs = 30;
    int nodes = 4;
    /// Faults go on until all three are reached.
    Duration length{};
    int faults = 0;
    int firings = 0;
    /// The kinds of fault to use. Empty: all.
    QStringList only;
    /// With one, the trial ends as soon as the runs show a violation.
    Sabotage sabotage = Sabotage::None;
};

} // namespace solocron::faults
