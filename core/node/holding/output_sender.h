#pragma once

#include "node/duty.h"
#include "node/holding/runs.h"
#include "node/holding/unsent_output.h"
#include "store/session/reports.h"

#include <deque>

namespace solocron::node {

/// Sends what is new in the runs' output over the bulk connection, each run in its turn. A run's end does not
/// wait for it: a short rest travels with the end, and a long one follows.
class OutputSender {
public:
    OutputSender(Link& link, Runs& runs);

    /// Output that the job would have kept has been given up.
    std::function<void(qint64 bytes, const QString& why)> onShed;
    /// A run that is going has been looked at for output. This comes at most twice a second for each.
    std::function<void(HeldRun&)> onRead = [](HeldRun&) {};

    void started(const HeldRun& held);
    /// Puts a short output in the ending, and otherwise how many bytes the run printed.
    void ended(const HeldRun& held, run::Output output, store::Ending& ending);
    /// All that an ended run has yet to send, if that is at most `most` bytes; else nothing.
    store::OutputPieces shortRest(const QString& runId, qint64 most) const;
    /// Redis has the run's end, and these pieces.
    void recorded(const QString& runId, const store::OutputPieces& pieces);
    void redisForgot();

    bool isIdle() const { return uploads_.isEmpty(); }
    qint64 unsentBytes() const;

private:
    struct Upload {
        enum class Stage { Going, Ended, Recorded };

        UnsentOutput output;
        Stage stage = Stage::Going;
        bool hasTurn = false;
        /// Its part of backlogBytes_.
        qint64 charge = 0;
    };

    Task<> send();
    void collectFreshOutput();
    std::vector<store::MoreOutput> nextBatch();
    void giveTurn(const QString& runId, Upload& upload);
    void settle(const store::MoreOutput& sent, const QString& refusal);
    void remove(const QString& runId);

    Link& link_;
    Runs& runs_;
    /// By run id, for the runs that have printed something.
    QHash<QString, Upload> uploads_;
    /// A run stays at the front until its batch is answered.
    std::deque<QString> turns_;
    /// The memory that ended runs' output takes.
    qint64 backlogBytes_ = 0;
    BootTime collectAt_;
    Duty duty_;
};

} // namespace solocron::node
