#pragma once

#include "client/console.h"
#include "ui/models/look.h"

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
/// One run of one job or, with no id, all runs of the jobs.
Task<Report> cancelRuns(client::Console* console, QStringList jobs, QString runId);
Task<Report> pauseJobs(client::Console* console, QStringList jobs, PauseRequest request);
Task<Report> resumeJobs(client::Console* console, QStringList jobs);
Task<Report> backfillJob(client::Console* console, QString job, Instant from, Instant to);
Task<Report> forgetJob(client::Console* console, QString job);
Task<Report> drainNode(client::Console* console, QString node, bool drained);
/// Frees the key only if it still has this lock's value.
Task<Report> releaseLock(client::Console* console, client::LockStatus lock);

} // namespace solocron::ui
