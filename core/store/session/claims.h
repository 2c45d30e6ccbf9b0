#pragma once

#include "job/job.h"
#include "store/session/node_session.h"

/// How a node gets runs.
namespace solocron::store {

/// A run that Redis has given to this node.
struct Grant {
    Run run;
    /// The running record, which the node hands back to renew or finish it.
    QByteArray record;
    /// For a run of a plain job (see lib/plain.lua): the next firing, before which its success is quick to
    /// record.
    std::optional<Instant> plainUntil;
};

/// What Redis answered for one job.
struct Verdict {
    enum class Kind {
        /// The claim was made; it may have started runs.
        Done,
        /// The cursor is at `time`, or is not due yet.
        Moved,
        /// Firings from `time` on need a claim of their own.
        Split,
        /// Another definition is in force.
        Outdated,
        /// Odd data is stored under the job's keys. A notice says more.
        Broken,
    };
    Kind kind = Kind::Done;
    /// For a queue that is Done: when to look again.
    std::optional<Instant> time;
    std::vector<Grant> grants;
    /// For a queue that is Done: when the job's next delayed run is due, if that is soon.
    std::optional<Instant> delayedAt;
};

/// Moves a job's cursor on, over the firing there, which is to run, or over a stretch that is not.
struct Claim {
    JobPtr job;
    Instant cursor;
    /// With a count of zero, the cursor only moves from a time that is no firing to one that is.
    Stretch firings;
    bool toRun = false;
    Cursor next;
};

/// A batch of claims, or of jobs to take queued runs of. It is safe to send until it is answered:
/// later sendings only ask what became of the first, so that nothing stale is claimed after an outage.
class ClaimRequest {
public:
    ClaimRequest(RequestSeries& series, int freeSlots, std::vector<Claim> claims);
    ClaimRequest(RequestSeries& series, int freeSlots, const std::vector<JobPtr>& queues);

    const std::vector<Claim>& claims() const { return claims_; }
    /// Leases last from no earlier than this.
    BootTime madeAt() const { return madeAt_; }

    /// Verdicts for as many of the first rows as Redis had time for; none while it grants nothing.
    /// Throws Error unless `minReplicas` replicas have them too. The request must outlive the call.
    Task<std::vector<Verdict>> send(NodeSession* session, int minReplicas);

private:
    const char* script_;
    QByteArrayList arguments_;
    std::vector<Claim> claims_;
    BootTime madeAt_ = BootClock::now();
};

} // namespace solocron::store
