#include "client/health/evidence.h"

#include "client/activity.h"
#include "client/diagnosis/judgement.h"
#include "client/health/slow_runs.h"
#include "client/reading/group_state.h"
#include "client/reading/history.h"
#include "job/slowness.h"

namespace solocron::client {
namespace {

constexpr int problemsAPart = 12;
constexpr int mostProblems = 1000;

bool hasLongRun(const JobStatus& job, Instant now) {
    return !job.running.empty() && now - timeOf(job.running.front()) >= soonestSlow(*job.definition);
}

bool wasLastPassedOver(const JobStatus& job) {
    return job.last && job.last->outcome != Outcome::Succeeded && !isFailure(job.last->outcome);
}

/// A rerun may have mended the part that failed last, and left another.
bool hasFailedPart(const JobCase& jobCase) {
    return jobCase.job.failing && jobCase.record.failure && !jobCase.record.failure->part.isEmpty();
}

/// A follower's deadline counts from the firings of the jobs before it.
bool bearsOnDeadline(const JobCase& jobCase) {
    return jobCase.job.definition->deadline || jobCase.record.hasFollowers;
}

bool hasOpenProblems(const JobCase& jobCase) {
    return bearsOnDeadline(jobCase) && jobCase.job.last && jobCase.job.last->outcome != Outcome::Succeeded;
}

bool mayAwaitSome(const JobCase& jobCase) {
    return bearsOnDeadline(jobCase) && jobCase.job.definition->after.size() > 1;
}

std::vector<Run> runsInStream(const redis::Reply& reply) {
    std::vector<Run> runs;
    for (const store::StreamEntry& entry : store::entriesOf(reply)) {
        if (std::optional<Run> run = runIn(entry)) {
            runs.push_back(std::move(*run));
        }
    }
    return runs;
}

} // namespace

/// Commands, each with what to do with its reply.
struct Inquiry {
    std::vector<redis::Command> commands;
    std::vector<std::function<void(const redis::Reply&)>> uses;

    void add(redis::Command command, std::function<void(const redis::Reply&)> use) {
        commands.push_back(std::move(command));
        uses.push_back(std::move(use));
    }

    void addRuns(const char* command, const QByteArray& stream, const QByteArrayList& range, int count,
                 std::vector<Run>& into) {
        add(store::commandOn(command, stream, range + QByteArrayList{"COUNT", QByteArray::number(count)}),
            [&into](const redis::Reply& reply) { into = runsInStream(reply); });
    }
};

namespace {

void inquireAbout(Inquiry& inquiry, const JobCase& jobCase, Evidence& into, const store::Keys& keys) {
    const JobStatus& job = jobCase.job;
    const int parts = job.definition->runOn == RunOn::All ? job.eligibleNodes : job.definition->shards;
    const int problems = std::clamp(problemsAPart * parts, problemsAPart, mostProblems);
    if (!job.running.empty() || job.queued > 0 || wasLastPassedOver(job) || hasFailedPart(jobCase)) {
        inquiry.addRuns("XREVRANGE", keys.runs(job.name), {"+", "-"}, successesThatSetPace, into.successes);
        inquiry.addRuns("XREVRANGE", keys.problems(job.name), {"+", "-"}, problems, into.problems);
    }
    if (hasOpenProblems(jobCase)) {
        const QByteArray since = QByteArray::number(epochMs(job.succeededAt.value_or(Instant())));
        inquiry.addRuns("XRANGE", keys.problems(job.name), {since, "+"}, problems, into.firstProblems);
    }
    if (job.queued > 0) {
        inquiry.add(
            store::commandOn("ZRANGE", keys.queue(job.name), {"0", "0"}),
            [&into](const redis::Reply& reply) { into.firstQueued = store::parseRun(reply[0].bytes); });
    }
    for (const QString& leader : mayAwaitSome(jobCase) ? job.definition->after : QStringList()) {
        inquiry.add(store::commandOn("HEXISTS", keys.job(job.name), {"ready:" + leader.toUtf8()}),
                    [&into, leader](const redis::Reply& reply) {
                        into.ready += reply.number() == 1 ? QStringList{leader} : QStringList();
                    });
    }
}

Task<> gatherRecords(store::Store* store, std::vector<JobCase*> cases, Instant now) {
    std::erase_if(cases, [now](const JobCase* each) { return each->evidence || !wantsEvidence(*each, now); });
    std::vector<Evidence> found(cases.size());
    Inquiry inquiry;
    for (size_t index = 0; index < cases.size(); ++index) {
        inquireAbout(inquiry, *cases[index], found[index], store->keys());
    }
    // One job's odd data must not hide the health of the others. Its nodes report it.
    const store::Replies replies =
        co_await store::pipeline(&store->redis(), inquiry.commands, store::WrongType::GiveNil);
    for (size_t index = 0; index < replies.size(); ++index) {
        inquiry.uses[index](replies[index]);
    }
    for (size_t index = 0; index < cases.size(); ++index) {
        cases[index]->evidence.emplace(std::move(found[index]));
    }
}

/// A case for each run that has a place, with only that run going.
Task<std::vector<JobCase>> casesOfHolders(store::Store* store, GroupStatus group) {
    QStringList names;
    for (const GroupStatus::Holder& holder : group.holders) {
        names += holder.job;
    }
    store::Queries queries(*store);
    const std::vector<store::JobRecord> records = co_await queries.jobs(names);
    std::vector<JobCase> cases;
    for (size_t index = 0; records.size() == group.holders.size() && index < records.size(); ++index) {
        const GroupStatus::Holder& holder = group.holders[index];
        JobCase& jobCase = cases.emplace_back(JobCase{records[index], statusFrom(records[index])});
        jobCase.job.running = {{.id = holder.runId,
                                .job = holder.job,
                                .outcome = Outcome::Running,
                                .startedAt = holder.since,
                                .node = holder.node}};
    }
    co_return cases;
}

Task<GroupOutlook> readOutlook(store::Store* store, QString name, Instant now) {
    constexpr Duration longestLasting = 30s;
    const GroupStatus group = co_await readGroup(store, name);
    std::vector<JobCase> holders;
    if (std::ssize(group.holders) >= group.limit) {
        holders = co_await casesOfHolders(store, group);
    }
    std::vector<JobCase*> cases;
    std::ranges::transform(holders, std::back_inserter(cases), [](JobCase& each) { return &each; });
    co_await gatherRecords(store, cases, now);
    GroupOutlook outlook{.until = now + leastSlowMargin};
    for (JobCase& holder : holders) {
        const std::optional<Symptom> slow = slowRunOf(holder, now);
        if (!slow) {
            co_return GroupOutlook{.until = std::min(holder.judgedUntil, now + longestLasting)};
        }
        if (outlook.slowRun.isEmpty()) {
            outlook.slowRun = slow->reason;
            outlook.slowRunId = holder.job.running.front().id;
            outlook.slowJob = holder.job.name;
        }
    }
    co_return outlook;
}

} // namespace

bool wantsEvidence(const JobCase& jobCase, Instant now) {
    const JobStatus& job = jobCase.job;
    return job.state != JobState::Retired &&
           (hasOpenProblems(jobCase) || mayAwaitSome(jobCase) ||
            (job.state == JobState::Active &&
             (hasLongRun(job, now) || wasLastPassedOver(job) || job.queued > 0 || hasFailedPart(jobCase))));
}

Task<> gatherEvidence(store::Store* store, std::vector<JobCase*> cases, Instant now) {
    co_await gatherRecords(store, cases, now);
    QHash<QString, GroupOutlook> outlooks;
    for (JobCase* jobCase : cases) {
        const std::optional<GroupSpec> group = jobCase->job.definition->group;
        if (!group || !jobCase->evidence || jobCase->job.queued == 0 || !jobCase->job.running.empty()) {
            continue;
        }
        if (!outlooks.contains(group->name)) {
            const GroupOutlook outlook = co_await readOutlook(store, group->name, now);
            outlooks.insert(group->name, outlook);
        }
        jobCase->evidence->group = outlooks.value(group->name);
    }
}

} // namespace solocron::client
