#pragma once

#include "job/health.h"
#include "job/job.h"
#include "job/run.h"

#include <vector>

namespace solocron::client {

/// In place of a job's name: the whole namespace.
inline constexpr QLatin1String everyJob("*");

struct Pause {
    Instant from;
    std::optional<Instant> until;
    QString reason;
    QString by;
    /// It comes from `pause --all`, and resuming one job does not end it.
    bool wholeNamespace = false;

    bool operator==(const Pause&) const = default;
};

enum class JobState { Active, Paused, Unserved, Retired };

QLatin1String nameOf(JobState state);

struct JobStatus {
    QString name;
    /// The definition in force, without secrets; never null. Its `publicJson` has the keys as written.
    JobPtr definition;
    QString digest;
    /// The `schedule` and `zone` keys as written; `schedule` is empty for a job that has none.
    QString schedule;
    QString zone;

    /// Of those that apply, the first of retired, paused and unserved.
    JobState state = JobState::Active;
    /// Why it is not active, as a clause: "no live node has the labels role=db".
    QString reason;
    /// The pause that holds now, whatever the state: the job's own, else the namespace's.
    std::optional<Pause> pause;
    /// How many nodes could take a run now.
    int eligibleNodes = 0;

    /// The cursor. It is in the past while no node takes the firing.
    std::optional<Instant> nextAt;
    /// Oldest first.
    std::vector<Run> running;
    qint64 queued = 0;
    /// They are not among the queued ones until they are due.
    bool hasDelayedRuns = false;
    std::optional<Run> last;

    Instant definedAt;
    std::optional<Instant> succeededAt;
    /// `overdue_after` or `deadline` has passed, whatever its health; and which, as a clause.
    bool overdue = false;
    QString overdueReason;
    /// Its last outcome is failed, timed_out or lost, and it is not retired.
    bool failing = false;

    Health health = Health::Ok;
    /// The first cause and what to do next, as clauses; empty when it is ok.
    QString healthReason;
    /// The other job that the reason names: the first cause of a blocked job, or the holder of its lock.
    QString causeJob;
};

} // namespace solocron::client
