#include "client/console.h"

#include "client/context.h"
#include "client/diagnosis/judgement.h"
#include "client/diagnosis/wording.h"
#include "client/times.h"
#include "job/parameters.h"

namespace solocron::client {
namespace {

constexpr Duration cancelPatience = 3s;

/// Moves the runs that are no longer running from `unconfirmed` to `confirmed`.
Task<> collectConfirmations(Context* context, Cancellation* cancellation) {
    const Fleet fleet = co_await context->fleet.withoutTables();
    const std::vector<store::RunningRecord> running = co_await context->queries.running(fleet.holders);
    QSet<QString> going;
    for (const store::RunningRecord& record : running) {
        going += record.run.id;
    }
    for (Run& run : std::exchange(cancellation->unconfirmed, {})) {
        (going.contains(run.id) ? cancellation->unconfirmed : cancellation->confirmed)
            .push_back(std::move(run));
    }
}

Task<Cancellation> awaitConfirmations(Context* context, store::Operations::Cancelled ordered) {
    Cancellation cancellation{.dropped = ordered.dropped, .unconfirmed = ordered.running};
    const BootTime deadline = BootClock::now() + cancelPatience;
    while (!cancellation.unconfirmed.empty() && BootClock::now() < deadline) {
        co_await context->sleeper.sleep(50ms);
        co_await collectConfirmations(context, &cancellation);
    }
    co_return cancellation;
}

qint64 firingsWithin(const store::Pause& pause, const store::JobRecord& record, Instant now) {
    if (record.retired) {
        return 0;
    }
    const Schedule schedule = statusFrom(record).definition->schedule;
    const auto firings =
        schedule.between(std::max(pause.from, record.definedAt), pause.until.value_or(now) - 1ms);
    return firings ? firings->count : 0;
}

Resumption resumptionOf(const QString& name, const std::optional<store::Pause>& ended,
                        const std::vector<store::JobRecord>& records, const store::Meta& meta) {
    Resumption resumption{.job = name, .wasPaused = ended.has_value(), .dropped = ended ? ended->dropped : 0};
    for (const store::JobRecord& record : records) {
        if (name == everyJob || name == record.name) {
            resumption.dropped += ended ? firingsWithin(*ended, record, meta.now) : 0;
            resumption.stillPaused |=
                pauseHolding(name == everyJob ? record.pause : meta.pause, meta.now, false).has_value();
        }
    }
    return resumption;
}

std::vector<Instant> firingsToBackfill(const JobStatus& job, Instant from, Instant to) {
    const Schedule& schedule = job.definition->schedule;
    const auto stretch = schedule.between(from, to);
    if (job.schedule.isEmpty()) {
        throw Error(job.name + " has no schedule, so it has no firings to backfill");
    }
    if (schedule.fixedDelay()) {
        throw Error(job.name + " has a @delay schedule, which has no set times to backfill");
    }
    if (stretch && stretch->count > Console::backfillLimit) {
        throw InputError(QString("that is %1 firings, and a backfill takes at most %2; give a shorter time")
                             .arg(stretch->count)
                             .arg(Console::backfillLimit));
    }
    std::vector<Instant> firings;
    for (auto next = schedule.next(from - 1ms); next && *next <= to; next = schedule.next(*next)) {
        firings.push_back(*next);
    }
    return firings;
}

Task<> requireNode(Context* context, QString node) {
    const Fleet fleet = co_await context->fleet.withoutTables();
    if (fleet.find(node) == nullptr) {
        throw unknownName("node", node, fleet.names());
    }
}

} // namespace

Task<std::vector<Run>> Console::backfill(QString job, Instant from, Instant to) {
    if (from > to) {
        throw InputError(QString("the backfill would start at %1, after its end at %2")
                             .arg(shownTime(from), shownTime(to)));
    }
    const store::JobRecord record = co_await context_->requireJob(job);
    const Instant present = co_await now();
    if (to > present) {
        throw InputError(
            QString("a backfill runs only past firings, and %1 is still to come").arg(moment(to, present)));
    }
    const std::vector<Instant> firings = firingsToBackfill(statusFrom(record), from, to);
    std::vector<Run> runs;
    if (!firings.empty()) {
        runs = co_await context_->operations.backfill(job, firings);
    }
    co_return runs;
}

Task<Cancellation> Console::cancel(QString job, QString runId) {
    const QStringList jobs{job};
    co_await context_->requireJobs(jobs);
    store::Operations::Cancelled ordered;
    try {
        ordered = co_await context_->operations.cancel(job, runId);
    } catch (const store::Refusal& refusal) {
        if (refusal.kind() == store::Refusal::Kind::Unknown) {
            throw InputError(refusal.message());
        }
        throw;
    }
    Cancellation cancellation = co_await awaitConfirmations(context_.get(), ordered);
    co_return cancellation;
}

Task<Cancellation> Console::cancelByKey(QString job, QString key) {
    checkRunKey(key);
    co_await context_->requireJob(job);
    const store::Operations::Cancelled ordered = co_await context_->operations.cancelByKey(job, key);
    if (ordered.dropped == 0 && ordered.running.empty()) {
        throw FieldError("key", QString("%1 has no running or queued run with the key \"%2\"").arg(job, key));
    }
    Cancellation cancellation = co_await awaitConfirmations(context_.get(), ordered);
    co_return cancellation;
}

Task<> Console::pause(QStringList jobs, std::optional<Duration> length, QString reason, bool force) {
    if (length && *length <= 0ms) {
        throw InputError("a pause must last longer than 0s");
    }
    jobs.removeDuplicates();
    co_await context_->requireJobs(jobs);
    co_await context_->operations.pause(jobs, length, reason, force);
}

Task<std::vector<Resumption>> Console::resume(QStringList jobs) {
    jobs.removeDuplicates();
    std::vector<store::JobRecord> records = co_await context_->requireJobs(jobs);
    const std::vector<std::optional<store::Pause>> ended = co_await context_->operations.resume(jobs);
    const store::Meta meta = co_await context_->queries.meta();
    if (jobs.contains(everyJob)) {
        const QStringList names = co_await context_->queries.jobNames();
        records = co_await context_->queries.jobs(names);
    }
    std::vector<Resumption> resumptions;
    resumptions.reserve(ended.size());
    for (size_t index = 0; index < ended.size(); ++index) {
        resumptions.push_back(resumptionOf(jobs[static_cast<qsizetype>(index)], ended[index], records, meta));
    }
    co_return resumptions;
}

Task<> Console::setDrained(QString node, bool drained) {
    co_await requireNode(context_.get(), node);
    co_await context_->operations.setDrained(node, drained);
}

Task<qint64> Console::runningOn(QString node) {
    const Fleet fleet = co_await context_->fleet.withoutTables();
    const std::vector<store::RunningRecord> running = co_await context_->queries.running(fleet.holders);
    co_return std::ranges::count(running, node,
                                 [](const store::RunningRecord& record) { return record.run.node; });
}

Task<> Console::forget(QString job) {
    co_await context_->requireJob(job);
    co_await context_->operations.forget(job);
}

Task<> Console::forgetNode(QString node) {
    co_await requireNode(context_.get(), node);
    co_await context_->operations.forgetNode(node);
}

} // namespace solocron::client
