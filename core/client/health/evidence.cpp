#include "client/health/evidence.h"

#include "client/activity.h"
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
    if (!job.running.empty() || job.queued > 0 || wasLastPassedOver(job)) {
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

} // namespace

bool wantsEvidence(const JobCase& jobCase, Instant now) {
    const JobStatus& job = jobCase.job;
    return job.state != JobState::Retired &&
           (hasOpenProblems(jobCase) || mayAwaitSome(jobCase) ||
            (job.state == JobState::Active &&
             (hasLongRun(job, now) || wasLastPassedOver(job) || job.queued > 0)));
}

Task<> gatherEvidence(store::Store* store, std::vector<JobCase*> cases, Instant now) {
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
        cases[index]->evidence = std::move(found[index]);
    }
}

} // namespace solocron::client
