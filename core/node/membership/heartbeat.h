#pragma once

#include "node/dispatch/overdue_scan.h"
#include "node/duty.h"
#include "node/holding/runs.h"

namespace solocron::node {

/// Tells Redis every second that the node is alive, and learns what it should look at.
class Heartbeat {
public:
    Heartbeat(Link& link, const Runs& runs, OverdueScan& scan);

    /// `self` is the node's own record. `wasSilent`: the last beat was so long ago that the other nodes
    /// may have taken this one for dead.
    std::function<void(const store::Beat& beat, const store::NodeRecord& self, bool wasSilent)> onBeat;

    /// When the last heartbeat that was answered was sent.
    BootTime lastSentAt() const { return lastBeatAt_; }

    void beatWithin(Duration wait) { duty_.runAt(BootClock::now() + wait); }
    bool hasName() const { return hasName_ == true; }
    void setState(store::NodeRecord::State state);
    /// While there is one, the node claims nothing, and others see it as stopping and share its jobs.
    void setHindrance(const QString& hindrance);
    void setClusterTargets(TextMap targets) { record_.notify = std::move(targets); }
    void setRejectedReload(const QString& error);
    /// Puts the error in the node's record for a while. The node stays ready, since other jobs go on.
    void showOddData(const QString& error);

private:
    Task<> beat();
    store::BeatRequest request();
    void advancePhase(const store::NodeRecord& self, const store::Beat& beat);
    void noteName(const store::NodeRecord& self, const store::Beat& beat);

    Link& link_;
    const Runs& runs_;
    OverdueScan& scan_;
    store::NodeRecord record_;
    store::NodeRecord::State state_ = store::NodeRecord::State::Up;
    QString hindrance_;
    QString rejectedReload_;
    QString oddData_;
    BootTime oddDataUntil_;
    std::optional<bool> hasName_;
    quint64 beats_ = 0;
    int skipWaiting_ = 0;
    QByteArray lastRedefined_;
    BootTime lastBeatAt_;
    BootTime readClockAt_;
    Duty duty_;
};

} // namespace solocron::node
