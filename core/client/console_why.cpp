#include "client/console.h"

#include "client/context.h"
#include "client/diagnosis/delays.h"
#include "client/diagnosis/undelivered.h"
#include "client/diagnosis/why.h"
#include "client/diagnosis/wording.h"
#include "client/health/examination.h"
#include "client/reading/group_state.h"
#include "client/reading/history.h"
#include "client/reading/lock_reader.h"

namespace solocron::client {

struct JobReading {
    JobStatus job;
    Fleet fleet;
    std::vector<store::RunningRecord> running;
};

namespace {

Task<JobReading> readJob(Context* context, QString name) {
    const QStringList names{name};
    co_await context->requireJob(name);
    Examination examination = co_await examineSome(&context->store, &context->fleet, names);
    if (examination.cases.empty()) {
        throw unknownName("job", name, {});
    }
    JobReading reading{std::move(examination.cases.front().job), std::move(examination.fleet),
                       std::move(examination.running)};
    std::erase_if(reading.running,
                  [&name](const store::RunningRecord& each) { return each.run.job != name; });
    co_return reading;
}

Task<QStringList> awaitedBy(Context* context, JobStatus job) {
    const QStringList ready = co_await context->queries.readyFor(job.name, job.definition->after);
    QStringList awaited = job.definition->after;
    awaited.removeIf([&ready](const QString& name) { return ready.contains(name); });
    co_return awaited;
}

} // namespace

Task<JobStatus> Console::job(QString name) {
    JobReading reading = co_await readJob(context_.get(), name);
    co_return std::move(reading.job);
}

Task<QString> Console::why(QString job, std::optional<Instant> at) {
    const JobReading reading = co_await readJob(context_.get(), job);
    Situation situation{.job = reading.job, .fleet = reading.fleet, .at = at};
    const Job& definition = *reading.job.definition;
    const int parts = std::max<int>(definition.shards, std::ssize(reading.fleet.members));
    const int enough = std::clamp(100 + 2 * parts, 100, 2000);

    std::vector<LockKey> keys = leaseKeys(*context_, reading.running);
    if (const auto lock = namedLockKey(*context_, definition)) {
        keys.push_back(*lock);
    }
    const QStringList jobs{job};
    auto readingQueue = context_->queries.queued(jobs, enough);
    auto readingFinal = finalRunsAround(context_.get(), job, at.value_or(situation.now()), enough);
    auto readingLocks = readLocks(context_.get(), keys, reading.fleet);
    situation.awaited = co_await awaitedBy(context_.get(), reading.job);
    const std::vector<Run> queued = co_await readingQueue;
    const std::vector<Run> ended = co_await readingFinal;
    const LockListing locks = co_await readingLocks;
    if (definition.group) {
        const GroupStatus group = co_await readGroup(&context_->store, definition.group->name);
        situation.group = group;
    }

    situation.locks = locks.locks;
    situation.firstQueued = queued.empty() ? std::nullopt : std::optional(queued.front());
    situation.records = reading.job.running;
    std::ranges::copy(queued, std::back_inserter(situation.records));
    std::ranges::copy(ended, std::back_inserter(situation.records));
    keepLatestOfEach(situation.records);
    QStringList sentences{explainLastFiring(situation), explainPresent(situation)};
    const QString delayed = co_await describeDelayedRuns(&context_->store, job, situation.now());
    sentences += delayed.isEmpty() ? QStringList() : QStringList{delayed};
    const std::vector<StatusItem> alerts = co_await undeliveredAlertItems(&context_->queries);
    for (const StatusItem& alert : alerts) {
        sentences += alert.name == job ? QStringList{sentence(alert.reason)} : QStringList();
    }
    co_return sentences.join(' ');
}

} // namespace solocron::client
