#pragma once

#include "base/time.h"

#include <QStringList>

namespace solocron::faults {

/// A way to break the product from outside, to show that the checker notices.
enum class Sabotage { None, Claim, Guard };

enum class Releases {
    Today,
    /// Some nodes are the last release's. What it is known to fail is left out or excused.
    Mixed,
    /// All are, and they are held to today's promises.
    Last,
};

struct Plan {
    quint32 seed = 1;
    /// single, sentinel or cluster.
    QString deployment = "single";
    /// Whether nodes have `--min-replicas 1`.
    bool waitsForReplica = false;
    /// Whether the nodes' user is denied INFO and the other dangerous commands.
    bool forbidsInfo = false;
    Releases releases = Releases::Today;
    int jobs = 40;
    /// Those that run commands and requests.
    int nodes = 4;
    /// Faults go on until all three are reached.
    Duration length{};
    int faults = 0;
    int firings = 0;
    /// The kinds of fault to use. Empty: all.
    QStringList only;
    QStringList except;
    /// The commands that may be denied. Empty: all that the scripts use.
    QStringList deniable;
    Sabotage sabotage = Sabotage::None;
    /// The trial ends, unsettled, as soon as the runs show a violation that starts with these words. Limits
    /// are not yet known then.
    QString sought;

    /// Further nodes, which run the callbacks. They are always today's.
    int embeddedNodes() const { return releases == Releases::Last ? 0 : 2; }
    int allNodes() const { return nodes + embeddedNodes(); }

    bool uses(const QString& fault) const {
        const bool failsLastRelease = fault == "denied_command" || fault.endsWith("_away");
        return (only.isEmpty() || only.contains(fault)) && !except.contains(fault) &&
               (releases != Releases::Mixed || !failsLastRelease);
    }
};

} // namespace solocron::faults
