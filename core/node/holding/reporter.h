#pragma once

#include "node/duty.h"
#include "node/holding/lock_releaser.h"
#include "node/holding/output_sender.h"
#include "node/holding/runs.h"
#include "store/session/reports.h"

#include <deque>

namespace solocron::node {

/// Stores the ends of runs, however long Redis is away.
class Reporter {
public:
    Reporter(Link& link, Runs& runs, OutputSender& output);

    /// The job may have a queued run that can start now.
    std::function<void(const QString& job)> onQueued;

    void ended(const HeldPtr& held, run::Result result);

private:
    struct Ended {
        HeldPtr held;
        store::Ending ending;
        /// What went with it in the latest request.
        store::OutputPieces output;
        BootTime reportBy;
    };

    /// The request under way, which is for the first ended runs.
    struct Unanswered {
        QByteArrayList numbering;
        size_t length;
    };

    void enqueue(Ended ended);
    /// Some run must have ended.
    BootTime nextReportAt() const;
    Task<> reportEnds();
    /// Brings runs that can share a request to the front, and says how many.
    size_t arrangeBatch();
    store::FinishRequest nextRequest();
    void acknowledge(store::Reported reported);

    Link& link_;
    Runs& runs_;
    OutputSender& output_;
    LockReleaser locks_;
    std::deque<Ended> ended_;
    store::RequestSeries series_;
    std::optional<Unanswered> unanswered_;
    Duty duty_;
};

} // namespace solocron::node
