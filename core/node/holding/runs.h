#pragma once

#include "node/holding/held_lock.h"
#include "node/holding/taken_runs.h"
#include "node/holding/trust.h"
#include "node/link.h"
#include "node/membership/job_book.h"
#include "store/session/claims.h"

#include <algorithm>

namespace solocron::node {

/// A run that Redis has granted to this node, until its end is recorded.
struct HeldRun {
    enum class Phase { Preparing, Going, Ended };

    EntryPtr entry;
    JobPtr job;
    Run run;
    QByteArray record;
    std::optional<Instant> plainUntil;
    Phase phase = Phase::Preparing;

    BootTime leaseTrustedUntil;
    /// The renewer takes and renews it, along with the lease.
    std::shared_ptr<HeldLock> lock;
    BootTime renewAt;
    /// Redis forgot, so a free lease or lock is no sign that someone else had it.
    bool mayTakeBack = false;

    BootTime trustedUntil() const {
        return lock ? std::min(leaseTrustedUntil, lock->trustedUntil()) : leaseTrustedUntil;
    }
    /// A run that starts at its claim has its token for an id.
    bool wasQueued() const { return run.id.toLongLong() != run.fencingToken; }
    Duration renewsEvery() const { return renewalInterval(shortestLease(*job)); }
};

using HeldPtr = std::shared_ptr<HeldRun>;

/// The runs that the node holds.
class Runs {
public:
    explicit Runs(Link& link);

    std::function<void(BootTime)> onRenewalDue;
    std::function<void(const HeldRun&)> onStarted;
    std::function<void(const HeldRun&)> onResumed;
    std::function<void(const HeldPtr&, run::Result)> onEnded;
    /// freeSlots() or shortage() has changed, other than by one run's start or end.
    std::function<void()> onRoomChanged = [] {};

    const QHash<QString, HeldPtr>& all() const { return held_; }
    /// How many have not ended.
    int going() const { return going_; }
    /// Fewer than the slots that are unused, if the machine has no room for that many. None during a
    /// shortage.
    int freeSlots() const { return std::min(link_.options.slots - going_, runner_.freeSlots()); }
    /// What the machine lacks, if that and not --slots keeps the node from claiming. Otherwise empty.
    QString shortage() const;
    int waitingForRoom() const { return runner_.waitingForRoom(); }
    /// How many runs have had to wait for room, in all.
    qint64 delayedRuns() const { return runner_.delayedRuns(); }
    run::Runner& runner() { return runner_; }

    /// Starts the run now or, if it needs a lock or its claim is stale, once a renewal has gone through.
    void admit(const EntryPtr& entry, store::Grant grant, BootTime claimedAt);
    void start(HeldRun& held);
    /// Takes over a run that is going in the application, and renews its lease at once.
    /// Throws InputError.
    void resume(const JobBook& book, const run::Resumption& earlier);
    /// Whether a run that is still trusted has under half of its lease left.
    bool isRenewalOverdue() const;
    /// Ends a run that has not started.
    void abandon(const HeldPtr& held, Outcome outcome, const QString& reason);
    void cancel(const QString& runId, const QString& reason);
    void cancelAll(const QString& reason);
    /// Its end is recorded.
    void forget(const HeldRun& held);

    const TakenRuns& taken() const { return taken_; }

private:
    HeldPtr hold(const EntryPtr& entry, store::Grant grant, BootTime trustedFrom);
    void launch(HeldRun& held, std::optional<run::Resumption> earlier);
    void end(const HeldPtr& held, run::Result result);
    void noteShortage();

    Link& link_;
    QHash<QString, HeldPtr> held_;
    int going_ = 0;
    TakenRuns taken_;
    run::Runner runner_;
};

} // namespace solocron::node
