#pragma once

#include "client/console.h"
#include "ui/models/text/look.h"

/// Each operation as one task for the Worker, which says what came of it.
namespace solocron::ui {

struct Report {
    Tone tone = Tone::Good;
    QString text;
};

struct PauseRequest {
    QString reason;
    std::optional<Duration> length;
    bool cancelRuns = false;
};

/// A name, "everything" or "3 jobs".
QString subjectOf(const QStringList& jobs);

/// A job that is refused does not hold up the others.
Task<Report> triggerJobs(client::Console* console, QStringList jobs, bool force);
Task<Report> triggerJob(client::Console* console, QString job, Demand demand);
/// With no id, the last record that did not succeed.
Task<Report> rerunFiring(client::Console* console, QString job, QString runId, bool force);
/// These runs of the jobs or, with none given, all their runs.
Task<Report> cancelRuns(client::Console* console, QStringList jobs, std::vector<Run> runs);
Task<Report> pauseJobs(client::Console* console, QStringList jobs, PauseRequest request);
Task<Report> resumeJobs(client::Console* console, QStringList jobs);
Task<Report> backfillJob(client::Console* console, QString job, Instant from, Instant to);
Task<Report> forgetJob(client::Console* console, QString job);
Task<Report> drainNode(client::Console* console, QString node, bool drained);
Task<Report> forgetNode(client::Console* console, QString node);
/// Frees the key only if it still has this lock's value.
Task<Report> releaseLock(client::Console* console, client::LockStatus lock);

} // namespace solocron::ui
