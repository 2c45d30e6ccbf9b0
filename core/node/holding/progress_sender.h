#pragma once

#include "node/duty.h"
#include "node/holding/runs.h"

namespace solocron::node {

/// Puts the progress of runs into their running records, over the bulk connection. A run's end carries its
/// last progress by itself.
class ProgressSender {
public:
    ProgressSender(Link& link, Runs& runs);

    /// The run has printed something.
    void look(HeldRun& held);
    void redisForgot();

private:
    void giveTurn(const QString& runId);
    Task<> send();

    Link& link_;
    Runs& runs_;
    /// The runs whose progress Redis lacks, each once, and those that have waited longest first.
    QStringList turns_;
    Duty duty_;
};

} // namespace solocron::node
