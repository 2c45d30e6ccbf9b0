#pragma once

#include "node/duty.h"
#include "store/session/presence.h"
#include "store/session/queued_runs.h"

namespace solocron::node {

/// Remembers the namespace's queued runs, and puts them back after Redis has lost data. It learns of them
/// from this node's own scripts, and by reading the queues about once a second, or less often if they are
/// long. It reads the soonest delayed runs too, whenever those have changed.
class QueueMemory {
public:
    explicit QueueMemory(Link& link);

    void remember(const store::QueuedRun& run);
    void observe(const store::Beat& beat);

    /// When it last knew of every queued run.
    std::optional<Instant> completeAt() const { return completeAt_; }
    bool hasRunsToPutBack() const { return !toPutBack_.empty(); }

private:
    bool mayRead() const {
        return link_.phase.isJoined() && !link_.phase.isRecovering() && !hasRunsToPutBack();
    }
    void setAside();
    void forgetOlderThan(Instant time);
    Task<> read();
    Task<std::vector<store::QueuedRun>> readDelayed();
    Task<> putBack();

    Link& link_;
    /// By id.
    QHash<QByteArray, store::QueuedRun> runs_;
    /// As of completeAt_. The versions are the one that was read, and the one that the last heartbeat showed.
    std::vector<store::QueuedRun> delayed_;
    QByteArray delayedVersion_;
    QByteArray latestDelayedVersion_;
    std::optional<Instant> completeAt_;
    BootTime nextReadAt_;
    QByteArray cancelsVersion_;
    /// What it knew when Redis forgot, latest first.
    std::vector<store::QueuedRun> toPutBack_;
    int losses_ = 0;
    Duty read_;
    Duty putBack_;
};

} // namespace solocron::node
