#pragma once

#include "job/health.h"
#include "store/session/node_session.h"

/// How nodes share the judging of health (see node/examine.lua).
namespace solocron::store {

struct HealthVerdict {
    QString job;
    Health health = Health::Ok;
    QString reason;
    /// Not empty if it is overdue, whatever its health.
    QString overdueReason;
    /// A deploy could cause this health for a moment, so alerts wait.
    bool mayPass = false;
    /// When time alone may change it.
    std::optional<Instant> lastsUntil;
};

struct Suspects {
    Instant givenAt;
    QStringList jobs;
    bool areMoreDue = false;
};

struct ExamineRequest {
    int wanted = 0;
    /// Jobs with a run on this node that has just grown long enough to matter.
    QStringList longRunning;
    /// That of the suspects that the verdicts are on.
    Instant givenAt;
    std::vector<HealthVerdict> verdicts;
};

Task<Suspects> examine(NodeSession* session, ExamineRequest request);

} // namespace solocron::store
