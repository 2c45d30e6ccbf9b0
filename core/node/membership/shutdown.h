#pragma once

#include "node/membership/heartbeat.h"

namespace solocron::node {

/// Takes a node from stopping to stopped: its runs end, their ends are recorded, and it signs off.
class Shutdown {
public:
    /// `hasLooseEnds` is checked again whenever Link::waiters are woken.
    Shutdown(Link& link, Runs& runs, Heartbeat& heartbeat, std::function<bool()> hasLooseEnds,
             std::function<void(std::exception_ptr)> stopped);
    ~Shutdown() { link_.waiters.remove(alarm_); }
    Q_DISABLE_COPY_MOVE(Shutdown)

    /// A second call cancels the runs.
    void begin();
    /// Cancels the runs, and any that a claim under way still brings.
    void cancelRuns(const QString& reason);
    /// Records what it can within a second, and leaves the rest to its will, which marks it as dead.
    void die();
    bool hasBegun() const { return begunAt_.has_value(); }
    /// The node's own record, from a heartbeat.
    void observe(const store::NodeRecord& self);
    void end(std::exception_ptr why);

private:
    void review();
    void cancelRunsIfDue(BootTime now);

    Link& link_;
    Runs& runs_;
    Heartbeat& heartbeat_;
    std::function<bool()> hasLooseEnds_;
    std::function<void(std::exception_ptr)> stopped_;
    std::optional<BootTime> begunAt_;
    /// The last moment at which a run was known to be going, or else `begunAt_`.
    BootTime lastRunAt_;
    bool wasAnyRunGoing_ = false;
    QString cancelReason_;
    bool isSigningOff_ = false;
    bool isDying_ = false;
    Alarm alarm_;
};

} // namespace solocron::node
