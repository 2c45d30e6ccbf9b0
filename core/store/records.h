#pragma once

#include "job/job.h"
#include "job/run.h"

namespace solocron::store {

/// Reads a stored record. Nothing if it is not one.
std::optional<Run> parseRun(const QByteArray& json);
/// An id is drawn from Redis's clock, in microseconds, before its run ends. Allows for a stepped clock.
Instant beforeDrawing(const QString& id);

/// A running record's lease key, after "lease:".
QString leaseOf(const QByteArray& json);

/// One node process, as it last reported itself.
struct NodeRecord {
    enum class State { Up, Stopping, Stopped, Dead };

    QString holder;
    QString name;
    QString host;
    QString version;
    TextMap labels;
    int slots = 0;
    int running = 0;
    /// Its wall clock less Redis's.
    Duration clockOffset{};
    /// A rejected reload, or why it cannot claim.
    QString error;
    State state = State::Up;
    /// How it measures commands: "cgroup" or "sampling". Empty for a release that does not.
    QString meter;
    /// A fingerprint of its job table; empty at first, and starts with ~ while the table is changing.
    QString table;
    /// The targets of its [cluster]: an id → the events that it wants, as words.
    TextMap notify;

    // Set by Redis.
    Instant joinedAt;
    Instant seenAt;
    /// A later process has its name.
    bool replaced = false;

    /// Its heartbeat is under 5 s old.
    bool isHeard(Instant now) const;
    bool isLive(Instant now) const { return state == State::Up && !replaced && isHeard(now); }
};

/// The error of a worker whose state is Stopping only until its application answers.
inline constexpr QLatin1String frozenApplication("its application does not answer");

std::optional<NodeRecord> parseNode(const QString& holder, const QByteArray& json);
QByteArray toJson(const NodeRecord& node);

/// The key in the `pauses` hash that stands for the whole namespace.
inline constexpr QLatin1String allJobs("*");

/// A job's current or last pause.
struct Pause {
    Instant from;
    std::optional<Instant> until;
    QString reason;
    QString by;
    /// The firings that it has skipped and that were not due in it by the job's schedule, such as `after`
    /// runs.
    qint64 dropped = 0;

    bool holdsAt(Instant now) const { return !until || now < *until; }
};

std::optional<Pause> parsePause(const QByteArray& json);

} // namespace solocron::store
