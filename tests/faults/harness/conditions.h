#pragma once

#include "faults/harness/redis_time.h"

namespace solocron::faults {

/// Where the promises stop. A function gives the name of the limit that applies, as ../README.md lists
/// them, or nothing if the promise had to hold.
class Conditions {
public:
    explicit Conditions(const History& history);

    /// A firing that has started is not started again, nor recorded as passed over, if the node
    /// process that started it was alive when Redis forgot, or a replica had to confirm the claim.
    QString forRepeat(const Start& first, Instant again) const;
    /// Claims wait 5 s for a node to put its leases back. Also what forEndedLease() excuses.
    QString forOverlap(const Start& holder, const Start& intruder) const;
    /// With no loss of data, a run outlasts its lease only if Redis's clock jumps ahead, or if it cannot be
    /// killed and its node is frozen. Then it may meet a later run, or start after it.
    QString forEndedLease(const Start& one, const Start& other) const;
    /// The last release lets the parts of a changed definition start beside those of the old one.
    QString forChangedParts(const Start& older, const Start& newer) const;
    /// A pause is put back by any node that had time to read it, and reaches Redis within that wait.
    QString forPause(const Event& pause, const Start& start) const;
    /// After a wipe, firings go on from the cursors of any node that reaches Redis within that wait. After
    /// any loss, the last release can put back too late a cursor for a job that it has just reloaded.
    QString forGap(const QString& job, Instant firing) const;
    /// For a run that left no final record, and that was `open` at the end of an era. `start` is null if it
    /// never started.
    QString forVanished(const Record& open, size_t era, const Start* start) const;
    /// Whether Redis was full, or denied a command, at some time between a record's firing and its end.
    bool wasRefusing(const Record& record) const;

private:
    /// The losses that may have taken a write made then, before `needed`.
    std::vector<Event> lossesBetween(RedisTime::Span written, Instant needed) const;
    /// Redis went back to when the attempt before `rerun` was running, and that one's node did not report
    /// back. The last release then gives the attempt up again, and queues a second rerun.
    bool mayBeRerunAgain(const Start& rerun, const Event& loss) const;
    QString forVanishedFromQueue(const Record& queued, const Event& loss) const;
    /// A process that had never joined found the namespace empty, and so could not know that it was wiped.
    bool wasNewcomerFirst(const Event& loss) const;
    bool wasLastReleaseAlive(Instant from, Instant to) const;
    /// The job changed in the file of a node of the last release, shortly before the loss.
    bool wasReloadedByLastRelease(const QString& job, const Event& loss) const;
    bool hasJob(const Event& life, const QString& job) const;
    bool wasInTouch(const Event& life, Instant from, Instant to) const;
    bool couldReportBack(const Event& life, const Event& loss) const;
    /// The end of the first stretch of this length, from `from` on, in which it was in touch; or never.
    Instant firstInTouch(const Event& life, Instant from, Duration length) const;

    QMap<QString, JobSpec> jobs_;
    /// Of the jobs with `rerun_lost`.
    std::vector<Start> rerunnable_;
    RedisTime redisTime_;
    std::vector<Event> faults_;
    std::vector<Event> losses_;
    std::vector<Event> restarts_;
    std::vector<Event> impairments_;
    std::vector<Event> recoveries_;
    std::vector<Event> refusals_;
    QMap<QString, Event> lives_;
};

} // namespace solocron::faults
