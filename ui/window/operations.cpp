#include "ui/window/operations.h"

#include "ui/dialogs/backfill_dialog.h"
#include "ui/dialogs/trigger_dialog.h"
#include "ui/models/text/words.h"

namespace solocron::ui {
namespace {

using client::Console;
using client::JobStatus;

Question releaseQuestion(const client::LockStatus& lock) {
    const QString risk = isOurs(lock)
                             ? "Its run loses the lock and is stopped, and another may start before it has."
                             : "It belongs to another program, whose task may still be running.";
    return {"Release this lock?",
            QString("Key: %1 (db %2)\nValue: %3\n\n%4 The key is deleted only if it still has this value.")
                .arg(oneLine(QString::fromUtf8(lock.key), 120), QString::number(lock.db),
                     oneLine(QString::fromUtf8(lock.value), 120), risk),
            "Release"};
}

Question cancelQuestion(const Ruling& ruling, Instant now) {
    const QString subject = subjectOf(ruling.jobs);
    if (ruling.runs.empty()) {
        return {"Cancel the runs of " + subject + '?',
                "What is running is told to stop, and killed if it does not. What is queued is dropped, "
                "runs triggered for later included. Later firings still run.",
                "Cancel runs"};
    }
    if (ruling.runs.size() > 1) {
        return {"Cancel " + countText(std::ssize(ruling.runs), "run") + " of " + subject + '?',
                "They are told to stop, and killed if they do not. Later firings still run.", "Cancel runs"};
    }
    const Run& run = ruling.runs.front();
    const QString fate =
        run.startedAt ? QString("has been going on %1 for %2. It is told to stop, and killed if it does not")
                            .arg(oneLine(run.node), tickingText(now - *run.startedAt))
                      : "has not started, and is dropped";
    return {"Cancel this run of " + subject + '?',
            QString("Run %1 %2. Later firings still run.").arg(run.id, fate), "Cancel run"};
}

/// Why running it again deserves a second thought; empty if it does not.
QString doubtsAboutRerun(const JobStatus& job, const std::optional<Run>& run, bool wasRepeated) {
    QStringList doubts;
    if (wasRepeated) {
        doubts += "You have already asked for this run to be repeated.";
    }
    if (run && run->outcome == Outcome::Succeeded) {
        doubts += "This run succeeded, so its work is done twice, as is that of the jobs after it.";
    }
    if (const std::optional<Run>& record = run ? run : job.last; record && record->outcome == Outcome::Lost) {
        doubts += "The run was lost, so it may have done some or all of its work.";
    }
    if (job.pause) {
        doubts += "It runs in spite of the pause, which stays in place.";
    }
    return doubts.join(' ');
}

} // namespace

Operations::Operations(QWidget* window, Session& session, const Actions& actions,
                       std::function<Selection()> selection)
    : window_(window), session_(session), files_(window, session) {
    connect(&files_, &JobFileActions::reported, this, &Operations::reported);
    connect(&files_, &JobFileActions::written, this, &Operations::jobCreated);
    for (const auto& [operation, action] : actions.all()) {
        connect(action, &QAction::triggered, this,
                [this, selection, chosen = operation] { start(chosen, selection()); });
    }
    connect(&actions, &Actions::requested, this, &Operations::start);
}

void Operations::start(Operation operation, const Selection& selection) {
    const Ruling ruling = rulingOn(operation, session_, selection);
    if (!ruling.allows()) {
        Q_EMIT reported(Tone::Bad, "Nothing was changed. " + ruling.refusal);
        return;
    }
    const JobStatus* job = session_.jobs().find(ruling.jobs.value(0));
    switch (operation) {
    case Operation::Trigger:
        return ruling.jobs.size() == 1 && !job->definition->params.empty() ? triggerWithForm(*job, false)
                                                                           : trigger(ruling.jobs);
    case Operation::TriggerWith:
        return triggerWithForm(*job, true);
    case Operation::Rerun:
        return rerun(*job, selection.run);
    case Operation::Cancel:
        return cancel(ruling);
    case Operation::Pause:
        return pause(ruling.jobs);
    case Operation::Resume:
        return resume(ruling.jobs);
    case Operation::Backfill:
        return backfill(*job, selection.run);
    case Operation::Forget:
        return forget(job->name);
    case Operation::PauseAll:
        return pause({client::everyJob});
    case Operation::ResumeAll:
        return resume({client::everyJob});
    case Operation::Drain:
    case Operation::Undrain:
        return setDrained(selection.node, operation == Operation::Drain);
    case Operation::ForgetNode:
        return forgetNode(selection.node);
    case Operation::Release:
        return release(*session_.locks().find(selection.lock));
    case Operation::NewJob:
        return files_.create();
    case Operation::EditJob:
        return files_.edit(selection.jobs.first());
    case Operation::DuplicateJob:
        return files_.duplicate(selection.jobs.first());
    case Operation::DeleteJob:
        return files_.remove(selection.jobs.first());
    case Operation::OpenJobFile:
        return files_.openInEditor(selection.jobs.first());
    }
}

template <typename Call>
void Operations::perform(Call call) {
    if (const QString refusal = session_.refusal(); !refusal.isEmpty()) {
        Q_EMIT reported(Tone::Bad, "Nothing was changed. " + refusal);
        return;
    }
    Q_EMIT reported(Tone::Muted, "Working…");
    session_.ask(
        this, call, [this](const Report& report) { Q_EMIT reported(report.tone, report.text); },
        [this](const QString& problem) {
            Q_EMIT reported(Tone::Bad, forWindow(problem, session_.clock().now()));
        });
}

void Operations::trigger(const QStringList& jobs) {
    QStringList paused = jobs;
    paused.removeIf([this](const QString& job) { return !session_.jobs().find(job)->pause; });
    const auto proceed = [this, jobs, force = !paused.isEmpty()] {
        perform([=](Console& console) { return triggerJobs(&console, jobs, force); });
    };
    if (jobs.size() == 1 && paused.isEmpty()) {
        return proceed();
    }
    const QString consequence =
        paused.isEmpty() ? "Each runs now, as far as its overlap rule allows."
                         : "This runs " + subjectOf(paused) + " in spite of a pause, which stays in place.";
    confirm(window_, {"Trigger " + subjectOf(jobs) + '?', consequence, "Trigger"}, proceed);
}

void Operations::triggerWithForm(const JobStatus& job, bool isForLater) {
    const auto proceed = [this, name = job.name](const Demand& demand) {
        perform([=](Console& console) { return triggerJob(&console, name, demand); });
    };
    (new TriggerDialog(window_, job, session_.clock(), isForLater, proceed))->open();
}

void Operations::rerun(const JobStatus& job, const std::optional<Run>& run) {
    const QString id = run ? run->id : QString();
    const auto proceed = [this, id, name = job.name, force = job.pause.has_value()] {
        repeated_.insert(id);
        perform([=](Console& console) { return rerunFiring(&console, name, id, force); });
    };
    const QString doubts = doubtsAboutRerun(job, run, run && repeated_.contains(id));
    doubts.isEmpty() ? proceed()
                     : confirm(window_, {"Run " + job.name + " again?", doubts, "Run again"}, proceed);
}

void Operations::cancel(const Ruling& ruling) {
    confirm(window_, cancelQuestion(ruling, session_.clock().now()), [this, ruling] {
        perform([=](Console& console) { return cancelRuns(&console, ruling.jobs, ruling.runs); });
    });
}

void Operations::pause(const QStringList& jobs) {
    auto* dialog = new PauseDialog(window_, jobs, [this, jobs](const PauseRequest& request) {
        perform([=](Console& console) { return pauseJobs(&console, jobs, request); });
    });
    dialog->open();
}

void Operations::resume(const QStringList& jobs) {
    perform([=](Console& console) { return resumeJobs(&console, jobs); });
}

void Operations::backfill(const JobStatus& job, const std::optional<Run>& run) {
    const auto proceed = [this, name = job.name](Instant from, Instant to) {
        perform([=](Console& console) { return backfillJob(&console, name, from, to); });
    };
    const Schedule& schedule = job.definition->schedule;
    const Instant now = session_.clock().now();
    const Instant from = run ? std::min(run->scheduledAt, now) : schedule.previous(now).value_or(now);
    (new BackfillDialog(window_, job.name, schedule, from, now, proceed))->open();
}

void Operations::forget(const QString& job) {
    confirm(window_,
            {"Forget " + job + '?', "Its history and output are deleted from Redis, for good.", "Forget"},
            [this, job] { perform([=](Console& console) { return forgetJob(&console, job); }); });
}

void Operations::setDrained(const QString& node, bool drained) {
    perform([=](Console& console) { return drainNode(&console, node, drained); });
}

void Operations::forgetNode(const QString& node) {
    confirm(window_,
            {"Forget the node " + node + '?',
             "Do this only if it will not come back. The jobs that no other node has are retired.", "Forget"},
            [this, node] { perform([=](Console& console) { return ui::forgetNode(&console, node); }); });
}

void Operations::release(const client::LockStatus& lock) {
    confirm(window_, releaseQuestion(lock),
            [this, lock] { perform([=](Console& console) { return releaseLock(&console, lock); }); });
}

} // namespace solocron::ui
