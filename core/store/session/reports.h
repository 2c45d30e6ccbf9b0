#pragma once

#include "job/job.h"
#include "job/run.h"
#include "store/session/output.h"

#include <array>

/// What a node tells Redis about the runs that it holds.
namespace solocron::store {

struct Renewal {
    QByteArray record;
    Duration length;
    /// Take the lease back if it is free, or an older run has it.
    bool mayTakeBack = false;
};

/// For each, whether the node holds the lease.
Task<std::vector<bool>> renew(NodeSession* session, std::vector<Renewal> renewals);

struct Ending {
    QByteArray record;
    /// Skipped and Missed mean that the run never began.
    Outcome outcome;
    QString reason;
    std::optional<int> exitCode;
    Instant finishedAt;
    /// How many bytes it printed, if any are kept, and they are sent in pieces.
    qint64 printed = 0;
    /// Or else all that it printed, which is little, and of which Redis has nothing.
    QByteArray wholeOutput;
    /// As in the run's Grant.
    std::optional<Instant> plainUntil;
    RunCost cost;
    std::optional<RunProgress> progress;

    /// Whether node/succeed.lua may be able to record it.
    bool isPlain() const { return outcome == Outcome::Succeeded && printed == 0 && finishedAt < plainUntil; }
};

/// What became of an ending.
enum class Reported {
    Done,
    /// And the job has queued runs, which may be able to start now.
    DoneWithQueuedRuns,
    /// Nothing was done: send it again, as not plain.
    NotPlain,
};

/// A batch of endings, all plain or all not. Until it is answered it is safe to send again with the same
/// `numbering`, whole or in part: an answer to the first sending then covers all of that one's endings.
class FinishRequest {
public:
    /// `numbering` is from RequestSeries::next().
    explicit FinishRequest(QByteArrayList numbering) : arguments_(std::move(numbering)) {}

    /// Redis waits for what `output` lacks to come through writeOutput().
    void add(const Job& job, const QString& runId, const Ending& ending, const OutputPieces& output = {});

    /// For as many of the first endings as Redis had time for.
    Task<std::vector<Reported>> send(NodeSession* session) const;

private:
    /// One value for each of node/succeed.lua's columns.
    using PlainRow = std::array<QByteArray, 5>;

    void addPlain(const Job& job, const QString& runId, const Ending& ending);

    QByteArrayList arguments_;
    std::vector<PlainRow> plainRows_;
};

} // namespace solocron::store
