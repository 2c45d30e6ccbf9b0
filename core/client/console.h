#pragma once

#include "client/activity.h"
#include "client/connection.h"
#include "client/diagnosis/doctor.h"
#include "client/job_status.h"
#include "client/lock_status.h"
#include "client/node_status.h"
#include "client/status.h"
#include "job/demand.h"

#include <QHash>

namespace solocron::client {

class Context;
// These are in client/lookup/.
class JobFilter;
struct DayStats;
struct Definition;
struct OutputMatches;
struct OutputQuery;
struct Upcoming;

struct Cancellation {
    /// Queued runs that were dropped.
    int dropped = 0;
    /// Running runs that have ended since.
    std::vector<Run> confirmed;
    /// Running runs whose nodes have been told, and have not yet reported their end.
    std::vector<Run> unconfirmed;
};

struct Resumption {
    QString job;
    bool wasPaused = false;
    /// Firings that fell within the pause.
    qint64 dropped = 0;
    /// The other pause, the job's or the namespace's, still holds. For `everyJob`: some job's does.
    bool stillPaused = false;
};

/// What an operator can ask of one namespace, and do to it. Use it from one thread, with an event loop.
///
/// Queries only read, in bounded pipelined calls, so a viewer's account can make them all. A call throws
/// RedisError, InputError for an unknown job, node or run, or Error for a refusal; each has a message
/// for the user. Closing or destroying the console first ends its pending calls with Failure::Closed.
class Console {
public:
    /// Does not connect yet. Throws InputError for wrong settings.
    explicit Console(const Connection& connection);
    ~Console();
    Q_DISABLE_COPY_MOVE(Console)

    void close();

    /// Redis's clock.
    Task<Instant> now();
    /// False for a namespace that no node has ever joined; its listings are empty.
    Task<bool> hasData();
    /// Changes when Redis loses its data, and is empty until a node joins.
    Task<QByteArray> epoch();
    Task<Access> access();

    /// What needs attention, with the reasons.
    Task<Status> status();

    /// Sorted by name.
    Task<std::vector<JobStatus>> jobs();
    Task<QStringList> jobNames();
    Task<JobStatus> job(QString name);
    /// In a few sentences: what became of the last firing up to `at`, and what holds the job back now.
    Task<QString> why(QString job, std::optional<Instant> at = {});

    /// Sorted by name.
    Task<std::vector<NodeStatus>> nodes();
    Task<std::vector<NodeJob>> nodeJobs(QString node);
    /// Counted from the claims, so it is ahead of the heartbeat.
    Task<qint64> runningOn(QString node);

    /// Leases, the jobs' named locks, and the keys that match.
    Task<LockListing> locks(QList<WatchPattern> patterns = {});

    /// Queued, running and final records, newest first.
    Task<std::vector<Run>> runs(RunQuery query);
    /// The same, and whether the limit left any out.
    Task<Listing<Run>> runListing(RunQuery query);
    /// Each job's last `count` final records, newest first. An unknown job has none.
    Task<QHash<QString, std::vector<Run>>> recentRuns(QStringList jobs, int count);
    /// One record as it is now; with no id, the job's newest run that started.
    Task<Run> run(QString job, QString id);
    /// The record with this id, if it is one of these jobs'. With several jobs it is a search, which throws
    /// FieldError for "job" past the limit.
    Task<std::optional<Run>> runAmong(QStringList jobs, QString id);
    static constexpr int runSearchLimit = 200'000;
    /// The latest attempt at each part of a firing (see firingOf). If all are final, no retry is left.
    Task<std::vector<Run>> latestAttempts(QString job, QString firing);
    /// Empty if the run printed nothing, or its output is no longer kept. It grows twice a second. Give the
    /// latest record of the run.
    Task<Output> output(Run run);
    /// The lines of kept output that have a text.
    Task<OutputMatches> searchOutput(OutputQuery query);
    /// Newest first. With a target, those about it, and for a job also those about every job.
    Task<Listing<Event>> events(int limit, QString target = {});

    /// The definition in force, and then the earlier ones that are kept, newest first.
    Task<std::vector<Definition>> definitions(QString job);
    /// The last so many days on which anything was counted, newest first and then by job. With no jobs, of
    /// all.
    Task<std::vector<DayStats>> stats(QStringList jobs, int days);
    /// The firings that no pause covers, and the runs that wait for a time, soonest first.
    Task<Listing<Upcoming>> upcoming(JobFilter filter, Instant until, int limit);

    /// One record a part: queued, or skipped with the reason. A paused job needs `force`.
    Task<std::vector<Run>> trigger(QString job, bool force);
    /// The same with parameters, a time or a key; such a run is never skipped for an overlap. If the key is
    /// in use, gives the runs that have it. Throws FieldError.
    Task<std::vector<Run>> trigger(QString job, Demand demand);
    /// Queues a record's firing again; with no id, that of the last record that did not succeed. Throws
    /// FieldError for "run". A paused job needs `force`.
    Task<std::vector<Run>> rerun(QString job, QString runId, bool force = false);
    /// Like `cancel`, for the runs with a key. Throws FieldError for "key" if none is queued or running.
    Task<Cancellation> cancelByKey(QString job, QString key);
    /// The first `limit` runs that wait for a time no later than `until`, soonest first. Each one's
    /// `scheduledAt` is that time. With no jobs, those of every job.
    Task<std::vector<Run>> delayedRuns(QStringList jobs, Instant until, int limit);
    /// Queues the firings from `from` to `to`, both included, and gives their records.
    Task<std::vector<Run>> backfill(QString job, Instant from, Instant to);
    static constexpr int backfillLimit = 10'000;
    /// Cancels one run or, with no id, all of a job's or of `everyJob`. Waits up to 3 s for the nodes.
    Task<Cancellation> cancel(QString job, QString runId);
    /// `jobs` may be {everyJob}.
    Task<> pause(QStringList jobs, std::optional<Duration> length, QString reason, bool force = false);
    Task<std::vector<Resumption>> resume(QStringList jobs);
    Task<> setDrained(QString node, bool drained);
    Task<> forget(QString job);
    Task<> forgetNode(QString node);
    /// Frees the key only if it still has this value. Another program's key needs `force`. Gives the
    /// run that had the key, if it is still going.
    Task<std::vector<Run>> unlock(QByteArray key, std::optional<int> db, QByteArray value, bool force);

    /// Checks Redis and the nodes.
    Task<std::vector<Finding>> doctor();

private:
    friend class Watcher;

    std::unique_ptr<Context> context_;
};

} // namespace solocron::client
