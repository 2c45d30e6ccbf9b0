#pragma once

#include "store/records.h"
#include "store/session/node_session.h"

#include <QHash>

/// How a node makes itself and its jobs known.
namespace solocron::store {

/// A place in the cursors, which a node reads from the oldest up to find overdue firings.
struct ScanPlace {
    Instant from;
    int skip = 0;
};

struct BeatRequest {
    NodeRecord node;
    qint64 historyLimit = 0;
    ScanPlace overdue;
    int skipWaiting = 0;
    /// That of the beat before; empty for the first.
    QByteArray lastRedefined;
    /// Without this, the beat's `denial` is empty.
    bool looksForDenial = true;
};

struct TimedJob {
    QString job;
    Instant at;
};

struct Beat {
    /// The lists of overdue, waiting and redefined jobs are pages of this size.
    static constexpr size_t pageSize = 500;

    /// Those heard in the last 5 s, this one among them.
    std::vector<NodeRecord> nodes;
    QStringList drained;
    /// Run id → why it is to be cancelled.
    QHash<QString, QString> cancels;
    QByteArray pausesVersion;
    bool isRecovering = false;
    std::vector<TimedJob> overdue;
    Instant overdueUntil;
    std::vector<TimedJob> waiting;
    /// The jobs with a delayed run that is due within two heartbeats, paged along with `waiting`.
    std::vector<TimedJob> delayed;
    /// Changes with the namespace's delayed runs; empty if it never had any.
    QByteArray delayedVersion;
    bool hasAlerts = false;
    /// Changes whenever a node starts or stops taking work, or changes its table, but not when one goes
    /// silent.
    QByteArray rosterVersion;
    /// Job → the digest in force, for the jobs whose definition was replaced since the beat before.
    QHash<QString, QString> redefined;
    QByteArray lastRedefined;
    bool hasQueuedRuns = false;
    /// Changes when an operator cancels queued runs.
    QByteArray cancelsVersion;
    /// Not empty while Redis would refuse one of the scripts' commands. It names the command.
    QString denial;
    /// Redis's time at the beat.
    Instant at;
    bool isTidyingDue = false;
    bool isExaminingDue = false;
};

Task<Beat> beat(NodeSession* session, BeatRequest request);

/// One step of node/tidy.lua. True if there may be more to do.
Task<bool> tidy(NodeSession* session);

struct Offer {
    JobPtr job;
    bool labelsMatch = true;
    /// What the node remembers from before Redis forgot, if anything.
    QByteArray rank;
    std::optional<Cursor> cursor;
};

struct OfferReply {
    /// False too if odd data is stored under the job's keys. A notice then says more.
    bool isInForce = false;
    QByteArray rank;
    Cursor cursor;
};

/// Replies for as many of the first offers as Redis had time for.
Task<std::vector<OfferReply>> offer(NodeSession* session, std::vector<Offer> offers);

/// Something for restore.lua to put back.
struct Memory {
    const char* kind;
    QByteArray job;
    QByteArray value;
};

Task<> restore(NodeSession* session, std::vector<Memory> memories);

/// Only confirms that Redis has forgotten nothing.
Task<> confirmEpoch(NodeSession* session);

} // namespace solocron::store
