#pragma once

#include "api/access/tokens.h"
#include "api/routes/backend.h"
#include "api/routes/fields.h"

namespace solocron::api {

/// A request that its token is allowed to make.
struct Call {
    Backend* backend;
    Token token;
    /// The job's name or the run's id in the path, if it has one.
    QString subject;
    Fields fields;
};

/// Finds the request's route, checks the token's rights, and carries it out. Throws Rejection, or what a
/// Console throws.
Task<Response> carryOut(Backend* backend, Token token, Request request);

/// Throws 403 unless the token has a job of this name. It does not ask whether the job exists, so the answer
/// cannot tell that.
void requireRightTo(const Token& token, const QString& job, const QString& field);

/// The jobs that a request about runs covers: the one that its `job` field names, or all that the token has.
Task<QStringList> jobsCoveredBy(Call call);

/// The runs as the token may see them. They are remembered, since the client may ask for one by its id.
QJsonArray handOut(const Call& call, std::vector<Run> runs);

// listings.cpp
Task<Response> listJobs(Call call);
Task<Response> showJob(Call call);
Task<Response> listNodes(Call call);
Task<Response> listRuns(Call call);
Task<Response> listLocks(Call call);
Task<Response> showStatus(Call call);

// following.cpp
Task<Response> showRun(Call call);
Task<Response> showOutput(Call call);
Task<Response> showOutcome(Call call);

// actions.cpp
Task<Response> triggerJob(Call call);
Task<Response> rerunJob(Call call);
Task<Response> cancelJob(Call call);
Task<Response> pauseJob(Call call);
Task<Response> resumeJob(Call call);

} // namespace solocron::api
