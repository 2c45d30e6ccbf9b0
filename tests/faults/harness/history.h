#pragma once

#include "faults/harness/jobs.h"

#include <QJsonObject>
#include <QMap>

#include <optional>

namespace solocron::faults {

/// A run, as its own process told it.
struct Start {
    QString job;
    Instant scheduledAt;
    QString part;
    int attempt = 1;
    qint64 token = 0;
    QString node;
    /// The node process that started it.
    QString life;
    Instant at;
    qint64 bootMicroseconds = 0;
    /// The tokens of the runs that had the kernel lock; 0 if that cannot be told.
    std::vector<qint64> met;
    /// As its definition says.
    bool mayOverlap = false;
    /// Of a job whose parts change: see Record::layout(). Empty if no record tells.
    QString layout;
    /// Nothing if it was killed.
    std::optional<int> exitCode;

    /// On Redis's clock. A token is its time in microseconds, or the most that it has shown.
    Instant claimedAt() const { return fromEpochMs(token / 1000); }
};

/// A record, as Redis had it.
struct Record {
    QString id;
    QString job;
    Instant first;
    Instant last;
    qint64 count = 1;
    QString part;
    int parts = 0;
    int attempt = 1;
    qint64 token = 0;
    QString outcome;
    QString reason;
    Instant finishedAt;
    bool isShard = false;
    /// It corrected a `lost` record after a newer run had ended.
    bool isLate = false;

    /// On Redis's clock. An id is drawn like a token.
    Instant madeAt() const { return fromEpochMs(id.toLongLong() / 1000); }
    /// How its firing was divided.
    QString layout() const {
        if (isShard) {
            return QString("%1 shards").arg(parts);
        }
        return part.isEmpty() ? "one part" : "all nodes";
    }
    bool isFinal() const { return outcome != "queued" && outcome != "running"; }
};

/// Words that qualify an event.
namespace detail {
/// Of a life: it is the last release's, beside today's.
constexpr QLatin1String lastRelease("last_release");
/// Of a life: it runs the callbacks, and no other jobs. Of a trial: it has such nodes.
constexpr QLatin1String embedded("embedded");
/// Of a loss: a failover, with nodes that wait until the replica has each claim.
constexpr QLatin1String claimsKept("claims_kept");
/// Of an impairment: the node's process was stopped.
constexpr QLatin1String frozen("frozen");
/// Of a denial: every node kept saying that it was ready.
constexpr QLatin1String allReady("all_ready");
} // namespace detail

/// A line of the harness's own timeline.
struct Event {
    /// trial     from the first firing that is checked to the last; `subject` is the number of jobs
    /// last_release   some nodes of the trial are the last release's, so it has only jobs that they can load
    /// fault     what was done, to a node or to "redis"
    /// impaired  the node, or with "redis" every node, could not count on reaching Redis
    /// life      the node process `kind`, from when it was ready until it was gone
    /// loss      Redis forgot the writes between `since` and `from`, and answered again at `to`
    /// restart   another Redis process took over, with all the data
    /// recover   Redis noted that it had forgotten, by its own clock
    /// clock     Redis's clock was stepped by `amount`
    /// refusing  Redis was full, or denied the command `kind`
    /// denial    the nodes were refused the command `subject` many times
    /// aged      what Redis had of the node was made older by `amount`
    /// pause     from its confirmation until a resume was sent
    /// trigger   a confirmed firing at `from`, by Redis's clock
    /// demand    the same, with a key, and due at `from`
    /// key_reused  a second trigger got a run for the key of one that was not yet due
    /// skew      a node reported a wall clock that was over a minute off
    /// problem   a violation that needs no checker, in `subject`
    QString type;
    QString kind;
    QString subject;
    Instant from;
    Instant to;
    Instant since;
    /// Of a loss: the earliest firing that had not been claimed.
    Instant cursor;
    QString detail;
    Duration amount{};

    QByteArray toLine() const;
};

/// All that is known of a trial. It is read from the trial's folder, so it can be checked again.
struct History {
    QMap<QString, JobSpec> jobs;
    std::vector<Event> events;
    /// In the order of the boot clock.
    std::vector<Start> starts;
    /// All records just before each loss, and at the end.
    std::vector<std::vector<Record>> eras;
    /// By life: the lines of its log, less those at the level `info`.
    QMap<QString, QStringList> logs;

    static History read(const QString& folder);
    std::vector<Event> all(const QString& type) const;
};

QString eraFile(int index);

/// Empty if it cannot be read.
QByteArray contentsOf(const QString& path);

} // namespace solocron::faults
