#pragma once

#include "faults/harness/history.h"

namespace solocron::faults {

/// Where the promises stop. Every promise holds without exception while Redis keeps its writes, so
/// each condition here needs a loss of data. A function gives the name of the limit that applies, as
/// docs/guarantees.md lists them, or nothing if the promise had to hold.
class Conditions {
public:
    explicit Conditions(const History& history);

    /// A firing that has started is not started again, nor recorded as passed over, if the node
    /// process that started it was alive when Redis forgot.
    QString forRepeat(const Start& first, Instant again) const;
    /// Claims wait 5 s for a node to put its leases back.
    QString forOverlap(const Start& holder, const Start& intruder) const;
    /// A pause is put back by any node that had time to read it, and reaches Redis within that wait.
    QString forPause(const Event& pause, const Start& start) const;
    /// After a wipe, firings go on from the cursors of any node that reaches Redis within that wait.
    QString forGap(Instant firing) const;

    /// The losses that may have taken a write made at `written`, before `needed`.
    std::vector<Event> lossesBetween(Instant written, Instant needed) const;

private:
    /// A process that had never joined found the namespace empty, and so could not know that it was wiped.
    bool wasNewcomerFirst(const Event& loss) const;
    bool wasInTouch(const Event& life, Instant from, Instant to) const;

    std::vector<Event> losses_;
    std::vector<Event> impairments_;
    std::vector<Event> recoveries_;
    QMap<QString, Event> lives_;
};

} // namespace solocron::faults
