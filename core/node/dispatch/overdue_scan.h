#pragma once

#include "node/membership/job_book.h"

#include <unordered_set>

namespace solocron::node {

/// Follows the cursors as they fall behind the clock, a page a heartbeat, and marks the jobs that
/// nobody claimed in time. So it also knows how far every other job's cursor has come.
class OverdueScan {
public:
    explicit OverdueScan(JobBook& book) : book_(book) {}

    /// Where the next heartbeat is to read from.
    store::ScanPlace place();
    /// Takes that heartbeat's page. True if the next one is worth reading at once.
    bool observe(const store::Beat& beat);
    /// Whether this node has firings of its own that it has yet to claim, and that were due by then.
    bool isBusy(Instant since) const { return book_.agenda().nextDue().value_or(Instant::max()) <= since; }
    /// Reads from the oldest cursor again.
    void restart() { isRestartWanted_ = true; }

    /// How far it has read every cursor, if it has caught up since it last restarted.
    std::optional<Instant> completeUntil() const {
        return isComplete_ && !isRestartWanted_ ? settled_ : std::nullopt;
    }
    /// Notes in every entry how far its cursor is known to have come.
    void redisForgot();

    /// Adds to the beat's waiting jobs those whose delayed runs are this node's to take: it is preferred, or
    /// they are overdue.
    void adoptDelayed(store::Beat& beat) const;

private:
    bool mark(const store::TimedJob& overdue);
    void complete(Instant until);

    JobBook& book_;
    store::ScanPlace place_;
    bool isRestartWanted_ = true;
    bool isComplete_ = false;
    BootTime restartedAt_ = BootClock::now();
    /// Marked since the last restart, and before it.
    std::unordered_set<EntryPtr> marked_;
    std::unordered_set<EntryPtr> markedBefore_;
    /// Every unmarked job's cursor was later than this, if its entry was there when that scan began.
    std::optional<Instant> settled_;
    BootTime settledScanBeganAt_;
};

} // namespace solocron::node
