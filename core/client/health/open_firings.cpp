#include "client/health/open_firings.h"

#include "client/activity.h"
#include "store/named_lock.h"

namespace solocron::client {
namespace {

/// Whether the job was to do this firing, and to do it by now. What an operator or another program took over
/// is not owed, and neither is an old firing that is run again.
bool isOwed(const Run& run, const JobStatus& job) {
    if (run.cause == Cause::Backfill || run.cause == Cause::Rerun) {
        return false;
    }
    if (run.cause == Cause::Trigger) {
        return run.outcome != Outcome::Cancelled && run.outcome != Outcome::Skipped;
    }
    const Instant madeAt = fromEpochMs(firingOf(run).toLongLong() / 1000);
    if (run.cause == Cause::After && job.definition->deadline &&
        madeAt > run.scheduledAt + *job.definition->deadline &&
        run.scheduledAt < std::max(job.definedAt, job.succeededAt.value_or(Instant()))) {
        return false;
    }
    const bool wasTakenOver = store::refusalIn(run.reason) && !isLastingRefusal(run);
    return run.outcome != Outcome::Skipped ||
           !(wasTakenOver || wasSkippedFor(run, "the job was") || wasSkippedFor(run, "the schedule changed"));
}

} // namespace

Instant earliestOpenFiring(const JobCase& jobCase) {
    const JobStatus& job = jobCase.job;
    const Evidence& evidence = evidenceOf(jobCase);
    const Instant succeededAt = job.succeededAt.value_or(Instant());
    Instant earliest = job.pause ? Instant::max() : job.nextAt.value_or(Instant::max());
    const auto note = [&](const Run& run) {
        // A stretch of records may have begun before the last success.
        const Instant since = run.count > 1 ? std::max(run.scheduledAt, succeededAt) : run.scheduledAt;
        if (isOwed(run, job) && (!isFinal(run.outcome) || timeOf(run) > succeededAt)) {
            earliest = std::min(earliest, since);
        }
    };
    std::ranges::for_each(job.running, note);
    std::ranges::for_each(evidence.firstProblems, note);
    for (const std::optional<Run>& run : {evidence.firstQueued, job.last}) {
        if (run && run->outcome != Outcome::Succeeded) {
            note(*run);
        }
    }
    return earliest;
}

} // namespace solocron::client
