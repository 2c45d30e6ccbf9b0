#include "ui/session/commands.h"

#include "ui/models/tables/locks_model.h"
#include "ui/models/text/words.h"

namespace solocron::ui {
namespace {

/// Nothing, or why the job does not run.
Task<QString> triggerOne(client::Console* console, QString job, bool force) {
    try {
        const std::vector<Run> runs = co_await console->trigger(job, force);
        const bool skipped =
            !runs.empty() && std::ranges::count(runs, Outcome::Skipped, &Run::outcome) == std::ssize(runs);
        co_return skipped ? job + " was skipped: " + runs.front().reason : QString();
    } catch (const client::RedisError&) {
        throw;
    } catch (const Error& error) {
        co_return error.message();
    }
}

} // namespace

QString subjectOf(const QStringList& jobs) {
    if (jobs.size() != 1) {
        return countText(jobs.size(), "job");
    }
    return jobs.first() == client::everyJob ? "everything" : jobs.first();
}

Task<Report> triggerJobs(client::Console* console, QStringList jobs, bool force) {
    QStringList refusals;
    for (const QString& job : jobs) {
        const QString refusal = co_await triggerOne(console, job, force);
        refusals.append(refusal);
    }
    refusals.removeAll(QString());
    Report report{Tone::Good, "Triggered " + subjectOf(jobs) + '.'};
    if (!refusals.isEmpty()) {
        const QString share =
            QString("Triggered %1 of %2. ").arg(jobs.size() - refusals.size()).arg(subjectOf(jobs));
        report = {Tone::Warning, (jobs.size() > 1 ? share : QString()) + refusals.first()};
    }
    co_return report;
}

Task<Report> triggerJob(client::Console* console, QString job, Demand demand) {
    const Instant asked = co_await console->now();
    const std::vector<Run> runs = co_await console->trigger(job, demand);
    const Run run = runs.empty() ? Run() : runs.front();
    const bool isLater = run.scheduledAt > asked + 1s;
    Report report{Tone::Good,
                  "Triggered " + job + (isLater ? " for " + fullTimeText(run.scheduledAt) : QString()) + '.'};
    if (run.outcome == Outcome::Skipped) {
        report = {Tone::Warning, job + " was skipped: " + run.reason};
    } else if (demand.key && fromEpochMs(client::firingOf(run).toLongLong() / 1000) < asked) {
        report = {Tone::Warning, "Nothing was changed: run " + run.id + " already has this key."};
    }
    co_return report;
}

Task<Report> rerunFiring(client::Console* console, QString job, QString runId, bool force) {
    const std::vector<Run> runs = co_await console->rerun(job, runId, force);
    const Run& run = runs.at(0);
    const QString part = run.shard && runs.size() == 1 ? QString("shard %1 of ").arg(*run.shard) : QString();
    Report report{Tone::Good,
                  QString("Running %1%2 again, for %3.").arg(part, job, fullTimeText(run.scheduledAt))};
    co_return report;
}

Task<Report> cancelRuns(client::Console* console, QStringList jobs, std::vector<Run> runs) {
    // Each waits for its nodes, so all are sent before the first is awaited.
    std::vector<Task<client::Cancellation>> pending;
    for (const QString& job : runs.empty() ? jobs : QStringList()) {
        pending.push_back(console->cancel(job, QString()));
    }
    for (const Run& run : runs) {
        pending.push_back(console->cancel(run.job, run.id));
    }
    qint64 ended = 0;
    QStringList silent;
    QString problem;
    for (auto& task : pending) {
        try {
            const client::Cancellation result = co_await task;
            ended += result.dropped + std::ssize(result.confirmed);
            std::ranges::transform(result.unconfirmed, std::back_inserter(silent), &Run::node);
        } catch (const Error& error) {
            problem = error.message();
        }
    }
    silent.removeDuplicates();
    if (!silent.isEmpty()) {
        problem = "Not yet confirmed by " + silent.join(", ") + ". " + problem;
    }
    Report report{
        problem.isEmpty() ? Tone::Good : Tone::Warning,
        ("Cancelled " + countText(ended, "run") + " of " + subjectOf(jobs) + ". " + problem).trimmed()};
    co_return report;
}

Task<Report> pauseJobs(client::Console* console, QStringList jobs, PauseRequest request) {
    co_await console->pause(jobs, request.length, request.reason);
    Report report{Tone::Good, "Paused " + subjectOf(jobs) +
                                  (request.length ? " for " + lengthText(*request.length) : QString()) + '.'};
    if (request.cancelRuns) {
        const std::vector<Run> whichever;
        const Report cancelled = co_await cancelRuns(console, jobs, whichever);
        report = {cancelled.tone, report.text + ' ' + cancelled.text};
    }
    co_return report;
}

Task<Report> resumeJobs(client::Console* console, QStringList jobs) {
    const std::vector<client::Resumption> results = co_await console->resume(jobs);
    qint64 dropped = 0;
    for (const client::Resumption& result : results) {
        dropped += result.dropped;
    }
    Report report{Tone::Good,
                  "Resumed " + subjectOf(jobs) + ". The pause dropped " + countText(dropped, "firing") + '.'};
    if (std::ranges::any_of(results, &client::Resumption::stillPaused)) {
        report.tone = Tone::Warning;
        report.text += jobs.first() == client::everyJob ? " Some jobs have a pause of their own."
                                                        : " The whole namespace is still paused.";
    }
    co_return report;
}

Task<Report> backfillJob(client::Console* console, QString job, Instant from, Instant to) {
    const std::vector<Run> runs = co_await console->backfill(job, from, to);
    Report report{Tone::Good, "Queued " + countText(std::ssize(runs), "run") + " of " + job + '.'};
    co_return report;
}

Task<Report> forgetJob(client::Console* console, QString job) {
    co_await console->forget(job);
    Report report{Tone::Good, "Forgot " + job + '.'};
    co_return report;
}

Task<Report> drainNode(client::Console* console, QString node, bool drained) {
    co_await console->setDrained(node, drained);
    Report report{Tone::Good,
                  node + (drained ? " finishes its runs and takes no more." : " takes runs again.")};
    co_return report;
}

Task<Report> forgetNode(client::Console* console, QString node) {
    co_await console->forgetNode(node);
    Report report{Tone::Good, "Forgot the node " + node + '.'};
    co_return report;
}

Task<Report> releaseLock(client::Console* console, client::LockStatus lock) {
    co_await console->unlock(lock.key, lock.db, lock.value, !isOurs(lock));
    Report report{Tone::Good, "Released " + QString::fromUtf8(lock.key) + '.'};
    co_return report;
}

} // namespace solocron::ui
