#pragma once

#include "node/duty.h"
#include "node/holding/runs.h"
#include "node/recovery/queue_memory.h"

namespace solocron::node {

/// Joins the namespace. Whenever Redis forgets, it joins again and puts back the pauses, the drain and the
/// runs that it remembers. It raises the phase events `joined` and `restored`.
class Recovery {
public:
    /// `isAllBack` says whether the other duties have put back their leases and cursors.
    Recovery(Link& link, Runs& runs, const QueueMemory& queues, std::function<bool()> isAllBack);

    void join() { join_.runSoon(); }
    /// A node that has left may be the only one to know that a run started, so it is forgotten only
    /// once the cursors and the queues are known up to when it left.
    void observe(const store::Beat& beat, std::optional<Instant> cursorsKnownUntil);

private:
    Task<> joinAndRestore();
    Task<> inspectServer();
    std::vector<store::Memory> memories() const;
    Task<> reportBack();
    Task<> fetchPauses();

    Link& link_;
    Runs& runs_;
    const QueueMemory& queues_;
    /// Holder → when it was first found gone.
    QHash<QString, std::optional<Instant>> peers_;
    /// It took over from a process that died with its cursors, so what that one may have started stays in
    /// doubt.
    bool knowsOnlyItsRuns_ = false;
    bool isDrained_ = false;
    bool redisWasAway_ = false;
    std::vector<std::pair<QByteArray, QByteArray>> pauses_;
    QByteArray pausesVersion_;
    Duty join_;
    Duty report_;
    Duty fetch_;
};

} // namespace solocron::node
