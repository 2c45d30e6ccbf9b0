#include "ui/window/operations.h"

#include "ui/dialogs/backfill_dialog.h"
#include "ui/dialogs/new_job_dialog.h"
#include "ui/models/words.h"

namespace solocron::ui {
namespace {

using client::Console;
using client::JobState;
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

} // namespace

Operations::Operations(QWidget* window, Session& session, const Actions& actions,
                       std::function<Selection()> selection)
    : window_(window), session_(session), selection_(std::move(selection)) {
    const auto on = [this](QAction* action, auto slot) { connect(action, &QAction::triggered, this, slot); };
    const auto ownPause = [](const JobStatus& job) { return job.pause && !job.pause->wholeNamespace; };
    on(actions.trigger, &Operations::trigger);
    on(actions.cancel, &Operations::cancel);
    on(actions.pause, [this, ownPause] { pause(selectedJobs(std::not_fn(ownPause))); });
    on(actions.resume, [this, ownPause] { resume(selectedJobs(ownPause)); });
    on(actions.backfill, &Operations::backfill);
    on(actions.forget, &Operations::forget);
    on(actions.pauseAll, [this] { pause({client::everyJob}); });
    on(actions.resumeAll, [this] { resume({client::everyJob}); });
    on(actions.drain, [this] { setDrained(true); });
    on(actions.undrain, [this] { setDrained(false); });
    on(actions.release, &Operations::release);
    on(actions.newJob, &Operations::newJob);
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
        [this](const QString& problem) { Q_EMIT reported(Tone::Bad, problem); });
}

QStringList Operations::selectedJobs(const std::function<bool(const JobStatus&)>& test) const {
    QStringList jobs = selection_().jobs;
    jobs.removeIf([&](const QString& name) {
        const JobStatus* job = session_.jobs().find(name);
        return job == nullptr || !test(*job);
    });
    return jobs;
}

void Operations::trigger() {
    const QStringList jobs =
        selectedJobs([](const JobStatus& job) { return job.state != JobState::Retired; });
    const QStringList paused =
        selectedJobs([](const JobStatus& job) { return job.state == JobState::Paused; });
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

void Operations::cancel() {
    const std::optional<Run> run = selection_().run;
    const QStringList jobs =
        run ? QStringList{run->job}
            : selectedJobs([](const JobStatus& job) { return !job.running.empty() || job.queued > 0; });
    const Question question{
        (run ? "Cancel this run of " : "Cancel the runs of ") + subjectOf(jobs) + '?',
        "What is running is told to stop, and killed if it does not. What is queued is dropped, "
        "runs triggered for later included. "
        "Later firings still run.",
        run ? "Cancel run" : "Cancel runs"};
    confirm(window_, question, [this, jobs, id = run ? run->id : QString()] {
        perform([=](Console& console) { return cancelRuns(&console, jobs, id); });
    });
}

void Operations::pause(const QStringList& jobs) {
    auto* dialog = new PauseDialog(window_, subjectOf(jobs), [this, jobs](const PauseRequest& request) {
        perform([=](Console& console) { return pauseJobs(&console, jobs, request); });
    });
    dialog->open();
}

void Operations::resume(const QStringList& jobs) {
    perform([=](Console& console) { return resumeJobs(&console, jobs); });
}

void Operations::backfill() {
    const JobStatus& job = *session_.jobs().find(selection_().jobs.first());
    const auto proceed = [this, name = job.name](Instant from, Instant to) {
        perform([=](Console& console) { return backfillJob(&console, name, from, to); });
    };
    (new BackfillDialog(window_, job.name, job.definition->schedule, session_.clock().now(), proceed))
        ->open();
}

void Operations::forget() {
    const QString job = selection_().jobs.first();
    confirm(window_,
            {"Forget " + job + '?', "Its history and output are deleted from Redis, for good.", "Forget"},
            [this, job] { perform([=](Console& console) { return forgetJob(&console, job); }); });
}

void Operations::setDrained(bool drained) {
    perform(
        [node = selection_().node, drained](Console& console) { return drainNode(&console, node, drained); });
}

void Operations::release() {
    const client::LockStatus shown = *session_.locks().find(selection_().lock);
    confirm(window_, releaseQuestion(shown),
            [this, shown] { perform([=](Console& console) { return releaseLock(&console, shown); }); });
}

void Operations::newJob() {
    auto* dialog = new NewJobDialog(window_, session_);
    connect(dialog, &NewJobDialog::written, this, [this](const QString& job, const QString& path) {
        Q_EMIT reported(Tone::Good, "Wrote " + path);
        Q_EMIT jobCreated(job);
    });
    connect(dialog, &NewJobDialog::copied, this, [this] {
        Q_EMIT reported(Tone::Good, "Copied the job's TOML. Add it to the nodes' job files.");
    });
    dialog->open();
}

} // namespace solocron::ui
