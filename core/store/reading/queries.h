#pragma once

#include "job/health.h"
#include "store/reading/queries_pipeline.h"
#include "store/reading/undelivered_alert.h"
#include "store/records.h"
#include "store/store.h"

#include <QHash>
#include <QSet>

namespace solocron::store {

struct Meta {
    /// Redis's clock when it was read.
    Instant now;
    /// Empty where no node has joined since Redis was last empty.
    QByteArray epoch;
    QByteArray server;
    /// Claims wait until then, while the nodes put back what Redis forgot.
    std::optional<Instant> recoveryUntil;
    /// The current or last pause of the whole namespace.
    std::optional<Pause> pause;
};

struct JobRecord {
    QString name;
    QByteArray definition;
    QString digest;
    bool retired = false;
    Instant definedAt;
    std::optional<Instant> succeededAt;
    std::optional<Instant> cursor;
    std::optional<Run> last;
    /// Its own current or last pause.
    std::optional<Pause> pause;
    qint64 queued = 0;
    bool hasFollowers = false;
    /// Its last failure, unless a firing has succeeded since.
    std::optional<Run> failure;
    /// No later than its first delayed run, if it has any.
    std::optional<Instant> delayedAt;
};

struct RunningRecord {
    Run run;
    QString holder;
    /// Its lease key, after "lease:".
    QString lease;
};

struct TableEntry {
    QString digest;
    bool labelsMatch = true;
};
using TableEntries = QHash<QString, TableEntry>;

/// How many jobs have each health, by its number.
using HealthCounts = std::array<qint64, healthNames.size()>;

/// An entry of a stream.
struct StreamEntry {
    QByteArray id;
    /// Names and values in turn.
    redis::Reply fields;

    Instant addedAt() const;
    QByteArray field(const char* name) const;
};

/// The entries of a reply to XRANGE or XREVRANGE.
std::vector<StreamEntry> entriesOf(const redis::Reply& reply);

/// Reads a namespace with plain, bounded commands. The store must outlive the calls. What cannot be
/// parsed is left out; a key of the wrong type is an Error that names it.
class Queries {
public:
    explicit Queries(Store& store) : store_(store) {}

    /// Throws Refusal for a newer format.
    Task<Meta> meta();

    /// Sorted.
    Task<QStringList> jobNames();
    /// Those that exist, in the order asked for.
    Task<std::vector<JobRecord>> jobs(QStringList names);
    /// One field of each job's hash.
    Task<Replies> jobField(QStringList names, QByteArray field);
    /// The jobs among `after` that the job no longer waits for.
    Task<QStringList> readyFor(QString job, QStringList after);
    Task<QHash<QString, Pause>> pauses();

    /// The health that the nodes last judged, for each job that is not ok.
    Task<QHash<QString, Health>> verdicts();
    /// The same, counted in a time that does not grow with the jobs.
    Task<HealthCounts> healthCounts();

    Task<std::vector<NodeRecord>> nodes();
    Task<QSet<QString>> drained();
    Task<std::vector<TableEntries>> tables(QStringList nodes);
    /// The same, with only these jobs' entries.
    Task<std::vector<TableEntries>> tablesOf(QStringList nodes, QStringList jobs);
    Task<QHash<QString, Run>> lastRunsOn(QString node);

    Task<std::vector<RunningRecord>> running(QStringList holders);
    Task<QStringList> jobsWithQueuedRuns();
    /// Each job's first `limit` queued runs, in the order that they may start.
    Task<std::vector<Run>> queued(QStringList jobs, int limit);

    /// By job, with the cluster's first. It takes one command while there are none.
    Task<std::vector<UndeliveredAlert>> undeliveredAlerts();

    /// A stream's last `limit` entries after the id, newest first. An empty id is before them all.
    Task<std::vector<StreamEntry>> newest(QByteArray stream, QByteArray after, int limit);

private:
    Task<Replies> send(std::vector<redis::Command> commands);
    Task<QByteArrayList> scan(const char* scan, QByteArray key);
    Task<std::vector<JobRecord>> jobPage(QStringList names);

    Store& store_;
};

} // namespace solocron::store
