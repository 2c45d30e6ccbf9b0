#include "node/overdue_scan.h"

namespace solocron::node {

store::ScanPlace OverdueScan::place() {
    // Cursors that move between two pages can hide others, so the scan starts over now and then.
    if (isRestartWanted_ || (isComplete_ && BootClock::now() > restartedAt_ + 1min)) {
        isRestartWanted_ = false;
        isComplete_ = false;
        restartedAt_ = BootClock::now();
        place_ = {};
        markedBefore_.merge(marked_);
        marked_.clear();
    }
    return place_;
}

bool OverdueScan::observe(const store::Beat& beat) {
    bool foundWork = false;
    for (const store::TimedJob& overdue : beat.overdue) {
        foundWork = mark(overdue) || foundWork;
        place_ = {overdue.at, overdue.at == place_.from ? place_.skip + 1 : 1};
    }
    if (beat.overdue.size() < store::Beat::pageSize) {
        complete(beat.overdueUntil);
        return isRestartWanted_;
    }
    // A page of work a heartbeat is enough: under overload, more would only duplicate claims.
    return !foundWork || isRestartWanted_;
}

bool OverdueScan::mark(const store::TimedJob& overdue) {
    const EntryPtr entry = book_.find(overdue.job);
    if (!entry) {
        return false;
    }
    marked_.insert(entry);
    entry->isOverdue = true;
    entry->overdueAt = overdue.at;
    if (entry->standing == Entry::Standing::InForce) {
        entry->cursor = overdue.at;
        entry->reach(overdue.at);
    }
    book_.plan(entry);
    return entry->isClaimable();
}

void OverdueScan::complete(Instant until) {
    for (const EntryPtr& entry : std::exchange(markedBefore_, {})) {
        entry->isOverdue = entry->isOverdue && marked_.contains(entry);
        book_.plan(entry);
    }
    place_ = {until + 1ms};
    settled_ = until;
    isComplete_ = true;
}

void OverdueScan::remember() {
    for (const EntryPtr& entry : book_.entries()) {
        if (entry->standing == Entry::Standing::Outdated) {
            entry->reached.reset();
        }
        if (entry->isOverdue && !entry->reached) {
            entry->reach(entry->overdueAt);
        }
        if (settled_ && !entry->isOverdue && !entry->rank.isEmpty()) {
            entry->reach(entry->job->schedule.next(*settled_));
        }
    }
    settled_.reset();
    restart();
}

} // namespace solocron::node
