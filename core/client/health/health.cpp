#include "client/health/health.h"

#include "client/diagnosis/judgement.h"
#include "client/diagnosis/wording.h"
#include "client/health/open_firings.h"
#include "client/health/slow_runs.h"
#include "client/health/stuck_firings.h"

#include <unordered_set>

namespace solocron::client {
namespace {

/// Nothing tells of a job that appears, so those that wait for it look again.
constexpr Duration missingLeaderPatience = 10s;

void conclude(JobCase& jobCase, Health health, const Symptom& symptom) {
    jobCase.job.health = health;
    jobCase.job.healthReason = symptom.reason;
    jobCase.job.causeJob = symptom.otherJob;
    jobCase.mayPass = symptom.mayPass;
}

Symptom waitBehindSlowRuns(const JobStatus& job, const GroupOutlook& outlook) {
    return {QString("it waits for the group %1, where slow runs have every place: %2's %3, and `solocron "
                    "cancel %2 --run %4` ends it")
                .arg(job.definition->group->name, outlook.slowJob, outlook.slowRun, outlook.slowRunId),
            outlook.slowJob};
}

/// The part of the judgement that needs no other job.
void judgeAlone(JobCase& jobCase, const Fleet& fleet) {
    const JobStatus& job = jobCase.job;
    const GroupOutlook group = jobCase.evidence ? jobCase.evidence->group : GroupOutlook();
    jobCase.judgedUntil = std::min(judgementLastsUntil(job), group.until);
    jobCase.openSince = earliestOpenFiring(jobCase);
    if (job.state == JobState::Retired) {
        conclude(jobCase, Health::Retired, {job.reason});
    } else if (job.pause) {
        const QString target = job.pause->wholeNamespace ? "--all" : job.name;
        conclude(jobCase, Health::Paused,
                 {QString("%1; `solocron resume %2` ends that").arg(job.reason, target)});
    } else if (job.state == JobState::Unserved) {
        if (!awaitsInitialDelay(job, fleet)) {
            conclude(jobCase, Health::Unserved,
                     {job.reason + "; " + remedyForUnserved(job, fleet), {}, true});
        }
    } else if (!group.slowRun.isEmpty()) {
        conclude(jobCase, Health::Stuck, waitBehindSlowRuns(job, group));
    } else if (const std::optional<Symptom> stuck = stuckFiringsOf(jobCase, fleet)) {
        conclude(jobCase, Health::Stuck, *stuck);
    } else if (job.failing) {
        conclude(jobCase, Health::Failing, failureOf(jobCase));
    } else {
        conclude(jobCase, Health::Ok, {});
    }
}

Symptom blockage(const JobStatus& job, const QString& cause, std::optional<Health> health) {
    const QString way =
        job.definition->after.contains(cause) ? "it runs after " : "the jobs that it runs after wait for ";
    const QString trouble =
        !health ? "which no node has; add that job, or change the `after` that names it"
        : health == Health::Retired
            ? "which is retired; put that job back, or change the `after` that names it"
        : health == Health::Failing
            ? QString("which is failing; `solocron rerun %1` runs that again, and the jobs after it follow")
                  .arg(cause)
            : QString("which is %1; `solocron why %2` says why").arg(nameOf(*health), cause);
    return {way + cause + ", " + trouble, cause};
}

bool holdsUpFollowers(Health health) {
    return health == Health::Retired || health == Health::Unserved || health == Health::Stuck ||
           health == Health::Failing || health == Health::Blocked;
}

void judgeLeaders(JobCase& jobCase, const CaseLookup& lookup, Instant now) {
    for (const QString& name : jobCase.job.definition->after) {
        const JobCase* leader = lookup.find(name);
        if (leader == nullptr ? !lookup.isComplete : !holdsUpFollowers(leader->job.health)) {
            continue;
        }
        QString cause = name;
        if (leader == nullptr) {
            jobCase.causeHealth.reset();
            jobCase.judgedUntil = std::min(jobCase.judgedUntil, now + missingLeaderPatience);
        } else if (leader->job.health == Health::Blocked) {
            cause = leader->job.causeJob;
            jobCase.causeHealth = leader->causeHealth;
        } else {
            jobCase.causeHealth = leader->job.health;
        }
        Symptom symptom = blockage(jobCase.job, cause, jobCase.causeHealth);
        symptom.mayPass = leader == nullptr || leader->mayPass || leader->job.health == Health::Retired;
        conclude(jobCase, Health::Blocked, symptom);
        return;
    }
}

/// A follower's firing has the scheduled time of the last of its leaders to succeed.
void awaitLeaders(JobCase& jobCase, const CaseLookup& lookup) {
    std::optional<Instant> latest;
    for (const QString& name : jobCase.job.definition->after) {
        const JobCase* leader = lookup.find(name);
        if (!jobCase.evidence || !jobCase.evidence->ready.contains(name)) {
            latest =
                std::max(latest.value_or(Instant()), leader != nullptr ? leader->openSince : Instant::max());
        }
    }
    jobCase.openSince = std::min(jobCase.openSince, latest.value_or(Instant::max()));
}

void judgeDeadline(JobCase& jobCase, Instant now) {
    JobStatus& job = jobCase.job;
    const std::optional<Duration> deadline = job.definition->deadline;
    if (!deadline || job.state == JobState::Retired || job.pause) {
        return;
    }
    if (jobCase.openSince <= now - *deadline) {
        job.overdue = true;
        job.overdueReason = QString("the firing of %1 has not succeeded within its deadline of %2")
                                .arg(wholeSecond(jobCase.openSince), roughly(*deadline));
    }
    // A firing that nobody knows of yet has its deadline no sooner than one that is due now.
    const Instant next = jobCase.openSince > now - *deadline ? std::min(jobCase.openSince, now) : now;
    jobCase.judgedUntil = std::min(jobCase.judgedUntil, next + *deadline);
}

void judgeAfterLeaders(JobCase& jobCase, const CaseLookup& lookup, Instant now) {
    const JobStatus& job = jobCase.job;
    awaitLeaders(jobCase, lookup);
    judgeDeadline(jobCase, now);
    if (job.health == Health::Ok) {
        judgeLeaders(jobCase, lookup, now);
    }
    if (job.health != Health::Ok) {
        return;
    }
    if (job.overdue) {
        conclude(jobCase, Health::Overdue,
                 {QString("%1; `solocron why %2` says what holds it back").arg(job.overdueReason, job.name)});
    } else if (const std::optional<Symptom> slow = slowRunOf(jobCase, now)) {
        conclude(jobCase, Health::Slow, *slow);
    }
}

/// Each after those that it follows. Nodes with different files can make a cycle, which is cut anywhere.
std::vector<JobCase*> leadersFirst(const std::vector<JobCase*>& cases, const CaseLookup& lookup) {
    std::vector<JobCase*> ordered;
    std::unordered_set<JobCase*> unplaced;
    for (JobCase* jobCase : cases) {
        jobCase->job.definition->after.isEmpty() ? ordered.push_back(jobCase)
                                                 : void(unplaced.insert(jobCase));
    }
    std::vector<std::pair<JobCase*, qsizetype>> path;
    const auto enter = [&](JobCase* jobCase) {
        if (unplaced.erase(jobCase) > 0) {
            path.emplace_back(jobCase, 0);
        }
    };
    for (JobCase* first : cases) {
        for (enter(first); !path.empty();) {
            auto& [jobCase, visited] = path.back();
            if (const QStringList& after = jobCase->job.definition->after; visited < after.size()) {
                enter(lookup.find(after[visited++]));
            } else {
                ordered.push_back(jobCase);
                path.pop_back();
            }
        }
    }
    return ordered;
}

} // namespace

void judgeHealth(const std::vector<JobCase*>& cases, const CaseLookup& lookup, const Fleet& fleet) {
    for (JobCase* jobCase : cases) {
        judgeAlone(*jobCase, fleet);
    }
    for (JobCase* jobCase : leadersFirst(cases, lookup)) {
        judgeAfterLeaders(*jobCase, lookup, fleet.meta.now);
    }
}

} // namespace solocron::client
