#include "node/dispatch/overdue_scan.h"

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

void OverdueScan::adoptDelayed(store::Beat& beat) const {
    for (const store::TimedJob& delayed : beat.delayed) {
        const EntryPtr entry = book_.find(delayed.job);
        if (entry && (entry->isPreferred() || delayed.at <= beat.overdueUntil)) {
            beat.waiting.push_back(delayed);
        }
    }
}

bool OverdueScan::mark(const store::TimedJob& overdue) {
    const EntryPtr entry = book_.find(overdue.job);
    if (!entry) {
        return false;
    }
    marked_.insert(entry);
    entry->foundOverdue(overdue.at);
    return entry->isClaimable();
}

void OverdueScan::complete(Instant until) {
    for (const EntryPtr& entry : std::exchange(markedBefore_, {})) {
        if (!marked_.contains(entry)) {
            entry->noLongerOverdue();
        }
    }
    place_ = {until + 1ms};
    settled_ = until;
    settledScanBeganAt_ = restartedAt_;
    isComplete_ = true;
}

void OverdueScan::redisForgot() {
    for (const EntryPtr& entry : book_.entries()) {
        // An entry from a later reload is unmarked only because the scan has not come by it.
        entry->redisForgot(entry->madeAt() <= settledScanBeganAt_ ? settled_ : std::nullopt);
    }
    settled_.reset();
    restart();
}

} // namespace solocron::node
