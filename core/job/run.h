#pragma once

#include "base/time.h"

#include <QMap>

#include <optional>

namespace solocron {

/// Unknown stands for a value that a later version stored.
enum class Outcome {
    Queued,
    Running,
    Succeeded,
    Failed,
    TimedOut,
    Cancelled,
    Lost,
    Skipped,
    Missed,
    Unknown
};
enum class Cause { Schedule, Trigger, Backfill, After, Rerun, Unknown };

/// The names that users see and Redis stores, such as "timed_out".
QLatin1String nameOf(Outcome outcome);
QLatin1String nameOf(Cause cause);
Outcome outcomeNamed(QStringView name);
Cause causeNamed(QStringView name);

/// What a run last said of how far it has got, in a line such as "::progress 3/10 uploading".
struct RunProgress {
    std::optional<qint64> done;
    std::optional<qint64> total;
    QString text;

    bool operator==(const RunProgress&) const = default;
};

/// What all the processes of a command have used. Requests and callbacks have neither figure.
struct RunCost {
    std::optional<Duration> cpuTime;
    /// In bytes.
    std::optional<qint64> peakMemory;
};

/// One attempt at a part of a firing, or the record of firings that did not run.
struct Run {
    /// Decimal digits; later runs have larger ids.
    QString id;
    QString job;
    Cause cause = Cause::Schedule;
    Outcome outcome = Outcome::Queued;
    QString reason;

    Instant scheduledAt;
    /// How many firings the record stands for, and the last of them when there are several.
    qint64 count = 1;
    std::optional<Instant> lastScheduledAt;
    /// While queued: the earliest that it may start.
    std::optional<Instant> readyAt;
    std::optional<Instant> startedAt;
    std::optional<Instant> finishedAt;

    /// Where it runs or ran; for a queued run, the only node that may take it.
    QString node;
    /// Empty for a firing's only part; else the shard's number or, with run_on = "all", the node's name.
    QString part;
    std::optional<int> shard;
    /// Shared by all parts and attempts of one firing; empty where it equals `id`.
    QString firing;
    int attempt = 1;
    std::optional<int> exitCode;
    std::optional<qint64> fencingToken;

    /// The values of the job's parameters, and the key that its trigger gave it.
    QMap<QString, QString> params;
    QString key;

    /// Known once it has ended.
    RunCost cost;
    std::optional<RunProgress> progress;
};

} // namespace solocron
