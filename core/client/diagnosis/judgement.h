#pragma once

#include "client/job_status.h"
#include "client/reading/fleet.h"

#include <map>

namespace solocron::client {

/// What the record says by itself. The definition is taken from `earlier` if it has not changed.
JobStatus statusFrom(const store::JobRecord& record, const JobStatus* earlier = nullptr);

/// Sets what depends on the nodes and the time: the state, its reason, the pause, and whether `overdue_after`
/// has passed. judgeHealth() goes on from there.
void judgeState(JobStatus& job, const store::JobRecord& record, const Fleet& fleet);

/// As "paused by ada until 2027-01-15T09:00:00Z: migration".
QString pausedReason(const Pause& pause);

/// Why a node that has the job is not eligible for it, such as "lacks the labels".
QString obstacleOf(const Member& member, const store::TableEntry& entry, const JobStatus& job);

/// Why no node is eligible for the job, as a clause.
QString unservedReason(const JobStatus& job, const Fleet& fleet);

/// A node that is up will take the job once its application's initial delay has passed.
bool awaitsInitialDelay(const JobStatus& job, const Fleet& fleet);

/// What would let an unserved job run, as a clause.
QString remedyForUnserved(const JobStatus& job, const Fleet& fleet);

/// When the job's judgement will change by the passing of time alone.
Instant judgementLastsUntil(const JobStatus& job);

std::optional<Pause> pauseHolding(const std::optional<store::Pause>& pause, Instant now, bool wholeNamespace);

/// Each job's running runs, oldest first.
QHash<QString, std::vector<Run>> runningByJob(const std::vector<store::RunningRecord>& records);

/// For each table, its jobs that have another digest in force. Clear it when a digest changes.
using OutdatedJobs = std::map<TablePtr, QStringList>;

std::vector<NodeStatus> nodeStatuses(const Fleet& fleet, const QHash<QString, QString>& digests,
                                     OutdatedJobs& outdated);

} // namespace solocron::client
