#pragma once

#include "client/health/heap_optional.h"
#include "client/job_status.h"
#include "store/reading/queries.h"

namespace solocron::client {

/// Whether a group's places will come free by themselves.
struct GroupOutlook {
    /// Empty, unless a slow run has every place. Then the oldest of them, in words, its id and its job.
    QString slowRun;
    QString slowRunId;
    QString slowJob;
    /// When that may have changed.
    Instant until = Instant::max();
};

/// The records that health is judged from, beyond a job's hash. Most jobs need none: see wantsEvidence().
struct Evidence {
    /// The newest of each kind, newest first.
    std::vector<Run> successes;
    std::vector<Run> problems;
    /// The oldest problems since the last success.
    std::vector<Run> firstProblems;
    std::optional<Run> firstQueued;
    /// The jobs of its `after` that it no longer waits for.
    QStringList ready;
    /// Only for a job that has runs queued and none going.
    GroupOutlook group;
};

/// A job with all that goes into judging its health, and what the jobs after it need of the result.
struct JobCase {
    store::JobRecord record;
    JobStatus job;
    HeapOptional<Evidence> evidence;

    /// The job at the start of the chain that blocks it, and its health. None if there is no such job.
    std::optional<Health> causeHealth;
    /// The scheduled time of its earliest firing that has yet to succeed.
    Instant openSince = Instant::max();
    /// When time alone may change the judgement.
    Instant judgedUntil = Instant::max();
    /// A deploy causes this health for a moment, so it is worth an alert only if it lasts.
    bool mayPass = false;
};

} // namespace solocron::client
