#pragma once

#include "job/run.h"
#include "store/session/node_session.h"

/// What a run has used, and how far it has got, as its record has them.
namespace solocron::store {

/// Members for a record's JSON, each with a comma after it. Empty if nothing is known.
QByteArray figureFields(const RunCost& cost, const std::optional<RunProgress>& progress);

struct ProgressReport {
    QString runId;
    RunProgress progress;
};

/// It goes over the bulk connection.
Task<> writeProgress(NodeSession* session, std::vector<ProgressReport> reports);

} // namespace solocron::store
