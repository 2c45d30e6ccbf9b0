#pragma once

#include "client/reading/fleet.h"
#include "node/duty.h"
#include "node/holding/runs.h"
#include "store/session/examining.h"

namespace solocron::node {

/// Judges the health of the jobs that Redis suspects, its own or not, so that alerts and metrics follow it
/// with nobody looking. It uses the bulk connection, and at most a tenth of the time.
class Examiner {
public:
    /// It waits while `isSettled` is false.
    Examiner(Link& link, const Runs& runs, const std::function<bool()>& isSettled);

    /// While it is true, claims need Redis's time more.
    std::function<bool()> isHardPressed;

    /// Call it with each heartbeat.
    void observe(bool isDue);

private:
    Task<> step();
    Task<std::vector<store::HealthVerdict>> judge(QStringList jobs);
    void noteLongRuns();

    Link& link_;
    const Runs& runs_;
    store::Queries queries_{link_.bulkStore};
    client::FleetReader fleet_{queries_};
    /// The runs whose jobs have been made suspects, and the jobs that are yet to be.
    QSet<QString> longRuns_;
    QSet<QString> untold_;
    BootTime restUntil_;
    Duty duty_;
};

} // namespace solocron::node
