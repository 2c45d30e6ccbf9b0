#include "client/diagnosis/judgement.h"

#include "client/activity.h"
#include "client/diagnosis/wording.h"
#include "client/times.h"
#include "job/public_json.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace solocron::client {
namespace {

std::pair<JobState, QString> stateOf(const JobStatus& job, bool retired, const Fleet& fleet) {
    if (retired) {
        return {JobState::Retired, "every node that had it has dropped it, or is gone"};
    }
    if (job.pause) {
        return {JobState::Paused, pausedReason(*job.pause)};
    }
    if (job.eligibleNodes == 0) {
        return {JobState::Unserved, unservedReason(job, fleet)};
    }
    return {JobState::Active, {}};
}

Instant overdueAt(const JobStatus& job) {
    const auto limit = job.definition->overdueAfter;
    return limit ? std::max(job.succeededAt.value_or(job.definedAt), job.definedAt) + *limit : Instant::max();
}

QString lackOfSuccess(const JobStatus& job) {
    return QString("it should succeed every %1, and %2")
        .arg(roughly(*job.definition->overdueAfter),
             job.succeededAt ? "last did at " + wholeSecond(*job.succeededAt) : "never has");
}

void readDefinition(JobStatus& job, const QByteArray& json) {
    const QJsonObject keys = QJsonDocument::fromJson(json).object();
    auto definition = std::make_shared<Job>(jobFromPublicJson(job.name, json));
    definition->publicJson = json;
    job.definition = std::move(definition);
    job.schedule = keys["schedule"].toString();
    job.zone = keys["zone"].toString("UTC");
}

QStringList outdatedIn(const Table& table, const QHash<QString, QString>& digests) {
    QStringList outdated;
    std::ranges::copy_if(table.jobs, std::back_inserter(outdated), [&](const QString& job) {
        const QString digest = digests.value(job);
        return !digest.isEmpty() && digest != table.entries.value(job).digest;
    });
    return outdated;
}

bool isInInitialDelay(const store::TableEntry& entry, const JobStatus& job) {
    return !entry.labelsMatch && job.definition->labels.isEmpty() && entry.digest == job.digest;
}

} // namespace

QString pausedReason(const Pause& pause) {
    QString reason = pause.wholeNamespace ? "the whole namespace was paused" : "paused";
    if (!pause.by.isEmpty()) {
        reason += " by " + pause.by;
    }
    if (pause.until) {
        reason += " until " + shownTime(std::chrono::ceil<std::chrono::seconds>(*pause.until));
    }
    return pause.reason.isEmpty() ? reason : reason + ": " + pause.reason;
}

bool awaitsInitialDelay(const JobStatus& job, const Fleet& fleet) {
    return std::ranges::any_of(fleet.members, [&](const Member& member) {
        const auto entry = member.table->entries.constFind(job.name);
        return member.takesWork() && entry != member.table->entries.cend() && isInInitialDelay(*entry, job);
    });
}

QString obstacleOf(const Member& member, const store::TableEntry& entry, const JobStatus& job) {
    if (!entry.labelsMatch) {
        return isInInitialDelay(entry, job) ? "is in its initial delay" : "lacks the labels";
    }
    switch (member.state) {
    case NodeState::Stopped:
        return "has stopped";
    case NodeState::Silent:
        return member.record.state == store::NodeRecord::State::Dead ? "has died" : "is silent";
    case NodeState::Draining:
        if (member.record.error == store::frozenApplication) {
            return "has an application that does not answer";
        }
        return member.drained ? "is drained" : "is stopping";
    case NodeState::Up:
        break;
    }
    return entry.digest == job.digest ? "is loading its jobs" : "has another definition";
}

QString unservedReason(const JobStatus& job, const Fleet& fleet) {
    QStringList obstacles;
    bool someLackLabels = false;
    for (const Member& member : fleet.members) {
        if (const auto entry = member.table->entries.constFind(job.name);
            entry != member.table->entries.cend()) {
            if (entry->labelsMatch || job.definition->labels.isEmpty()) {
                obstacles += member.record.name + ' ' + obstacleOf(member, *entry, job);
            } else {
                someLackLabels = true;
            }
        }
    }
    if (someLackLabels) {
        const QString labels = labelsText(job.definition->labels);
        return obstacles.isEmpty()
                   ? "no node has the labels " + labels
                   : QString("of the nodes with the labels %1, %2").arg(labels, listed(obstacles));
    }
    return obstacles.isEmpty() ? "no node has it in its job files"
                               : "no node can take it: " + listed(obstacles);
}

QString remedyForUnserved(const JobStatus& job, const Fleet& fleet) {
    if (awaitsInitialDelay(job, fleet)) {
        return "it will run once that has passed";
    }
    for (const Member& member : fleet.members) {
        const auto entry = member.table->entries.constFind(job.name);
        if (member.drained && member.state == NodeState::Draining && entry != member.table->entries.cend() &&
            entry->labelsMatch) {
            return QString("`solocron undrain %1` would let it run").arg(member.record.name);
        }
    }
    return job.definition->labels.isEmpty() ? "start a node that has it"
                                            : "start a node that has it and those labels";
}

JobStatus statusFrom(const store::JobRecord& record, const JobStatus* earlier) {
    JobStatus job{.name = record.name,
                  .digest = record.digest,
                  .nextAt = record.cursor,
                  .queued = record.queued,
                  .hasDelayedRuns = record.delayedAt.has_value(),
                  .last = record.last,
                  .definedAt = record.definedAt,
                  .succeededAt = record.succeededAt,
                  .failing = !record.retired &&
                             (record.failure || (record.last && isFailure(record.last->outcome)))};
    if (earlier != nullptr && earlier->digest == record.digest) {
        job.definition = earlier->definition;
        job.schedule = earlier->schedule;
        job.zone = earlier->zone;
    } else {
        readDefinition(job, record.definition);
    }
    return job;
}

void judgeState(JobStatus& job, const store::JobRecord& record, const Fleet& fleet) {
    const Instant now = fleet.meta.now;
    job.pause = pauseHolding(record.pause, now, false);
    if (!job.pause) {
        job.pause = pauseHolding(fleet.meta.pause, now, true);
    }
    job.eligibleNodes = static_cast<int>(std::ranges::count_if(
        fleet.members, [&job](const Member& member) { return member.isEligible(job.name, job.digest); }));
    job.overdue = !record.retired && now >= overdueAt(job);
    job.overdueReason = job.overdue ? lackOfSuccess(job) : QString();
    std::tie(job.state, job.reason) = stateOf(job, record.retired, fleet);
}

Instant judgementLastsUntil(const JobStatus& job) {
    const Instant pauseEnds = job.pause ? job.pause->until.value_or(Instant::max()) : Instant::max();
    return job.overdue || job.state == JobState::Retired ? pauseEnds : std::min(pauseEnds, overdueAt(job));
}

std::optional<Pause> pauseHolding(const std::optional<store::Pause>& pause, Instant now,
                                  bool wholeNamespace) {
    if (!pause || !pause->holdsAt(now)) {
        return {};
    }
    return Pause{pause->from, pause->until, pause->reason, pause->by, wholeNamespace};
}

QHash<QString, std::vector<Run>> runningByJob(const std::vector<store::RunningRecord>& records) {
    QHash<QString, std::vector<Run>> byJob;
    for (const store::RunningRecord& record : records) {
        byJob[record.run.job].push_back(record.run);
    }
    for (std::vector<Run>& runs : byJob) {
        std::ranges::sort(runs, {}, [](const Run& run) { return std::pair(timeOf(run), run.id); });
    }
    return byJob;
}

std::vector<NodeStatus> nodeStatuses(const Fleet& fleet, const QHash<QString, QString>& digests,
                                     OutdatedJobs& outdated) {
    std::vector<NodeStatus> nodes;
    for (const Member& member : fleet.members) {
        const auto [known, isNew] = outdated.try_emplace(member.table);
        if (isNew) {
            known->second = outdatedIn(*member.table, digests);
        }
        nodes.emplace_back(member.status()).outdated = known->second;
    }
    return nodes;
}

} // namespace solocron::client
