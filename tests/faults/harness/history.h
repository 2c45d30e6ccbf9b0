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
    /// The token of the run that had the kernel lock; 0 if that cannot be told.
    std::optional<qint64> overlapped;
    /// Nothing if it was killed.
    std::optional<int> exitCode;

    /// A token is Redis's time in microseconds, or a little more.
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

    bool isFinal() const { return outcome != "queued" && outcome != "running"; }
};

/// A line of the harness's own timeline.
struct Event {
    /// trial     from the first firing that is checked to the last; `subject` is the number of jobs
    /// fault     what was done, to a node or to "redis"
    /// impaired  the node, or with "redis" every node, could not count on reaching Redis
    /// life      the node process `kind`, from when it was ready until it was gone
    /// loss      Redis forgot the writes between `since` and `from`, and answered again at `to`
    /// recover   Redis noted that it had forgotten
    /// pause     from its confirmation until a resume was sent
    /// trigger   a confirmed firing at `from`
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

    static History read(const QString& folder);
    std::vector<Event> all(const QString& type) const;
};

QString eraFile(int index);

} // namespace solocron::faults
