#pragma once

#include "job/demand.h"
#include "store/records.h"
#include "store/store.h"

#include <span>

namespace solocron::store {

/// What became of a demand.
struct Triggered {
    /// False if its key was in use, and these are the runs that have it.
    bool isNew = true;
    std::vector<Run> runs;
};

/// The changes that operators make. Each is resent after a lost reply and takes effect once, is
/// written to `events` under the operator's name, and throws Refusal with a sentence for the user.
class Operations {
public:
    /// An application has no name, and its demands leave no events. Each request carries a reading of Redis's
    /// clock; one that sends many saves a round trip by keeping that for `clockLifetime`, well under an hour.
    Operations(Store& store, QString by, Duration clockLifetime = {})
        : store_(store), by_(std::move(by)), clockLifetime_(clockLifetime) {}

    /// One record a part: Queued, or Skipped with the reason where `overlap` forbids it.
    /// Refused for a retired job, a job with no eligible node, and a paused job unless forced.
    Task<std::vector<Run>> trigger(QString job, bool force);

    /// Queues as many of the first demands as one script takes, which have been checked against `job`. None
    /// if another definition is in force. Either all are forced or none.
    Task<std::vector<Triggered>> demand(JobPtr job, std::span<const Demand> demands);

    /// Queues that part of `earlier.firing` again. `parts` has the latest outcome of each part of the firing.
    Task<std::vector<Run>> rerun(Run earlier, QMap<QString, Outcome> parts, bool force);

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
    Task<Cancelled> cancelByKey(QString job, QString key);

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
    /// Redis keeps one receipt for each sender, so a sender is used again once it has its answer.
    struct Sender {
        QByteArray id;
        qint64 requests = 0;
    };

    /// The records among a reply's items, from `first` on.
    static std::vector<Run> runsIn(const redis::Reply& reply, size_t first);

    Task<Instant> readClock();
    Task<redis::Reply> send(const char* script, QByteArrayList arguments);
    /// For a script that says whether it has more to do.
    Task<> sendUntilDone(const char* script, QString name);

    Store& store_;
    QString by_;
    Duration clockLifetime_;
    Instant clockReading_;
    BootTime clockKeptUntil_;
    std::vector<Sender> idleSenders_;
};

} // namespace solocron::store
