#include "ui/session/rules.h"

#include "client/diagnosis/wording.h"
#include "ui/session/session.h"

namespace solocron::ui {
namespace {

using client::JobState;
using client::JobStatus;

bool isInUse(const JobStatus& job) {
    return job.state != JobState::Retired;
}

bool hasOwnPause(const JobStatus& job) {
    return job.pause && !job.pause->wholeNamespace;
}

Ruling allowedIf(bool condition, const char* otherwise) {
    return {condition ? QString() : otherwise};
}

class Judge {
public:
    Judge(Session& session, const Selection& selection) : session_(session), selection_(selection) {}

    Ruling onCluster(Operation operation) const;
    Ruling onJobFile(Operation operation) const;

private:
    /// Allowed for those of the selected jobs that pass the test, if there are any.
    Ruling forJobs(const std::function<bool(const JobStatus&)>& test, const char* otherwise) const;
    Ruling forOneJob(const std::function<bool(const JobStatus&)>& test, const char* otherwise) const;
    /// Refuses it if no node could start any of its jobs now.
    Ruling served(Ruling ruling) const;
    Ruling onRerun() const;
    Ruling onCancel() const;
    Ruling onRelease() const;

    Session& session_;
    const Selection& selection_;
};

Ruling Judge::forJobs(const std::function<bool(const JobStatus&)>& test, const char* otherwise) const {
    Ruling ruling;
    for (const QString& name : selection_.jobs) {
        if (const JobStatus* job = session_.jobs().find(name); job != nullptr && test(*job)) {
            ruling.jobs.append(name);
        }
    }
    ruling.refusal = ruling.jobs.isEmpty() ? otherwise : QString();
    return ruling;
}

Ruling Judge::forOneJob(const std::function<bool(const JobStatus&)>& test, const char* otherwise) const {
    return selection_.jobs.size() == 1 ? forJobs(test, otherwise) : Ruling{otherwise};
}

Ruling Judge::served(Ruling ruling) const {
    const auto isUnserved = [this](const QString& job) {
        return session_.jobs().find(job)->state == JobState::Unserved;
    };
    if (ruling.allows() && std::ranges::all_of(ruling.jobs, isUnserved)) {
        return {client::sentence(session_.jobs().find(ruling.jobs.first())->reason)};
    }
    return ruling;
}

Ruling Judge::onRerun() const {
    const std::optional<Run>& run = selection_.run;
    const auto hasFiringToRepeat = [&](const JobStatus& job) {
        const bool wentAmiss = job.failing || (job.last && job.last->outcome != Outcome::Succeeded);
        return isInUse(job) && (run ? client::isFinal(run->outcome) : wentAmiss);
    };
    Ruling ruling = served(forOneJob(
        hasFiringToRepeat, "Select a run that has ended, or a job whose last run did not succeed."));
    if (!ruling.allows()) {
        return ruling;
    }
    const auto repeatsIt = [&](const Run& other) {
        return (other.cause == Cause::Rerun || other.attempt > 1) &&
               (!run || (other.scheduledAt == run->scheduledAt && other.part == run->part));
    };
    if (std::ranges::any_of(session_.jobs().find(ruling.jobs.first())->running, repeatsIt)) {
        return {"It is already running again."};
    }
    if (run) {
        ruling.runs = {*run};
    }
    return ruling;
}

Ruling Judge::onCancel() const {
    Ruling ruling;
    if (selection_.run) {
        if (!client::isFinal(selection_.run->outcome)) {
            ruling.runs = {*selection_.run};
        }
        ruling.refusal = "This run has ended.";
    } else if (const client::LockStatus* lock = session_.locks().find(selection_.lock)) {
        ruling.runs = runsHolding(*lock, session_.jobs());
        ruling.refusal = "No run holds this lock.";
    } else if (!selection_.node.isEmpty()) {
        for (const QString& job : forJobs([](const JobStatus&) { return true; }, "").jobs) {
            std::ranges::copy_if(session_.jobs().find(job)->running, std::back_inserter(ruling.runs),
                                 [this](const Run& run) { return run.node == selection_.node; });
        }
        ruling.refusal = "Select a job that is running on this node.";
    } else {
        return forJobs(
            [](const JobStatus& job) { return !job.running.empty() || job.queued > 0 || job.hasDelayedRuns; },
            "Select something that is running or queued.");
    }
    for (const Run& run : ruling.runs) {
        ruling.jobs.append(run.job);
        ruling.refusal.clear();
    }
    ruling.jobs.removeDuplicates();
    return ruling;
}

Ruling Judge::onRelease() const {
    const LockRow* lock = session_.locks().find(selection_.lock);
    if (lock != nullptr && lock->group) {
        return {"A group's places are freed when its runs end. Cancel those instead."};
    }
    return allowedIf(lock != nullptr && !lock->isFree, "Select a lock that is held.");
}

Ruling Judge::onCluster(Operation operation) const {
    const client::NodeStatus* node = session_.nodes().find(selection_.node);
    const bool isPaused = session_.namespacePause().has_value();
    switch (operation) {
    case Operation::Trigger:
        return served(forJobs(isInUse, "Select a job to run now."));
    case Operation::TriggerWith:
        return forOneJob(isInUse, "Select one job to run now or later.");
    case Operation::Rerun:
        return onRerun();
    case Operation::Cancel:
        return onCancel();
    case Operation::Pause:
        return forJobs([](const JobStatus& job) { return isInUse(job) && !hasOwnPause(job); },
                       "Select a job that is not paused.");
    case Operation::Resume:
        return forJobs(hasOwnPause, "Select a job that has a pause of its own.");
    case Operation::Backfill:
        return forOneJob(
            [](const JobStatus& job) {
                return isInUse(job) && !job.schedule.isEmpty() && !job.definition->schedule.fixedDelay();
            },
            "Select one job that has a schedule.");
    case Operation::Forget:
        return forOneJob(
            [](const JobStatus& job) {
                return (!isInUse(job) || job.eligibleNodes == 0) && job.running.empty();
            },
            "Select one retired or unserved job that is not running.");
    case Operation::PauseAll:
        return allowedIf(!isPaused && session_.link().hasData,
                         isPaused ? "Everything is paused." : "There are no jobs here.");
    case Operation::ResumeAll:
        return allowedIf(isPaused, "The namespace is not paused.");
    case Operation::Drain:
        return allowedIf(node != nullptr && !node->drained, "Select a node that is not drained.");
    case Operation::Undrain:
        return allowedIf(node != nullptr && node->drained, "Select a drained node.");
    case Operation::ForgetNode:
        return allowedIf(node != nullptr && !isLive(*node), "Select a silent or stopped node.");
    default:
        return onRelease();
    }
}

Ruling Judge::onJobFile(Operation operation) const {
    const Target& target = session_.target();
    if (operation == Operation::NewJob) {
        return allowedIf(session_.isOpen(), "Connect first.");
    }
    if (target.jobsFolder.isEmpty() && target.jobPaths.isEmpty()) {
        return {.refusal = "This cluster's jobs come from its nodes' files.", .isOffered = false};
    }
    return target.readOnly ? Ruling{session_.readOnlyReason()} : forOneJob(isInUse, "Select one job.");
}

} // namespace

Ruling rulingOn(Operation operation, Session& session, const Selection& selection) {
    const Judge judge(session, selection);
    // Files are changed without Redis.
    if (operation >= Operation::NewJob) {
        return judge.onJobFile(operation);
    }
    const QString refusal = session.refusal();
    return refusal.isEmpty() ? judge.onCluster(operation) : Ruling{refusal};
}

} // namespace solocron::ui
