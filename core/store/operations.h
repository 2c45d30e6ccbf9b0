#pragma once

#include "store/records.h"
#include "store/store.h"

namespace solocron::store {

/// The changes that operators make. Each is resent after a lost reply and takes effect once, is
/// written to `events` under the operator's name, and throws Refusal with a sentence for the user.
class Operations {
public:
    Operations(Store& store, QString by) : store_(store), by_(std::move(by)) {}

    /// One record a part: Queued, or Skipped with the reason where `overlap` forbids it.
    /// Refused for a retired job, a job with no eligible node, and a paused job unless forced.
    Task<std::vector<Run>> trigger(QString job, bool force);

    /// A job's queue holds at most this many runs of backfills, and as many others.
    static constexpr int queueLimit = 10'000;

    /// Queues a run for each part of these past firings, oldest first. Refused, before anything is
    /// queued, if they would not fit.
    Task<std::vector<Run>> backfill(QString job, std::vector<Instant> firings);

    struct Cancelled {
        /// Their nodes have been told; each has confirmed once its run has a final record.
        std::vector<Run> running;
        int dropped = 0;
    };
    /// Cancels one run or, with no id, all of the job's running and queued runs; `allJobs` means every job's.
    Task<Cancelled> cancel(QString job, QString runId);

    /// Jobs may be {allJobs}. An unknown job refuses the whole call. Queued runs wait for the end.
    /// Refused, unless forced, if it would end sooner than a pause that holds.
    Task<> pause(QStringList jobs, std::optional<Duration> length, QString reason, bool force = false);
    /// For each job, the pause that this ended, if it was paused.
    Task<std::vector<std::optional<Pause>>> resume(QStringList jobs);

    Task<> setDrained(QString node, bool drained);

    /// Refused while a live node could run the job, or a run is going.
    Task<> forget(QString job);
    /// Refused while the node is heard, or one of its runs has a lease.
    Task<> forgetNode(QString node);

    /// Records that a key was freed, as the action "unlock". If a running run has that fencing token, its
    /// record then says that it lost its "lease" or "lock", and is given. Does nothing in an empty namespace.
    Task<std::vector<Run>> note(QString action, QString target, QString detail,
                                std::optional<qint64> token = {}, QString kind = {});

private:
    Task<redis::Reply> send(const char* script, QByteArrayList arguments);
    /// For a script that says whether it has more to do.
    Task<> sendUntilDone(const char* script, QString name);

    Store& store_;
    QString by_;
};

} // namespace solocron::store
