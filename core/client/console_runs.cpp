#include "client/console.h"

#include "client/context.h"
#include "client/diagnosis/wording.h"
#include "client/reading/history.h"
#include "store/reading/delayed_runs.h"
#include "store/reading/stored_output.h"

namespace solocron::client {
namespace {

void append(std::vector<Run>& runs, std::vector<Run> more) {
    std::ranges::move(more, std::back_inserter(runs));
}

/// Queued records and then running ones, the order in which a run moves, so that none slips between.
/// It reads a full queue's length of each job's queued runs, or `limit` if that is more.
Task<std::vector<Run>> unfinishedRuns(Context* context, QStringList jobs, int limit) {
    auto readingFleet = context->fleet.withoutTables();
    QStringList waiting = co_await context->queries.jobsWithQueuedRuns();
    const Fleet fleet = co_await readingFleet;
    const QSet<QString> wanted(jobs.begin(), jobs.end());
    waiting.removeIf([&wanted](const QString& job) { return !wanted.contains(job); });
    std::vector<Run> runs =
        co_await context->queries.queued(waiting, std::max<int>(limit, store::Operations::queueLimit));
    std::vector<store::RunningRecord> running = co_await context->queries.running(fleet.holders);
    for (store::RunningRecord& record : running) {
        if (wanted.contains(record.run.job)) {
            runs.push_back(std::move(record.run));
        }
    }
    co_return runs;
}

/// Every record of a job that had not ended before `since`, up to `limit` final ones, newest first.
Task<std::vector<Run>> recordsOf(Context* context, QString job, std::optional<Instant> since, int limit) {
    const RunQuery query{.jobs = {job}, .since = since, .limit = limit};
    std::vector<Run> runs = co_await unfinishedRuns(context, query.jobs, 0);
    std::vector<Run> ended = co_await finalRuns(context, query);
    append(runs, std::move(ended));
    keepLatestOfEach(runs);
    sortNewestFirst(runs);
    co_return runs;
}

Task<std::optional<Run>> findRun(Context* context, QString job, QString id) {
    const auto fits = [&id](const Run& run) {
        // A run that waits for a lock gets a new id at each try, and still answers to its first.
        const bool wasRenumbered = run.firing == id && run.attempt == 1 && run.part.isEmpty();
        return id.isEmpty() ? run.startedAt.has_value() : run.id == id || wasRenumbered;
    };
    const std::optional<store::DelayedRun> delayed =
        co_await store::findDelayedRun(&context->store.redis(), &context->store.keys(), job, id.toLatin1());
    if (delayed) {
        co_return store::parseRun(delayed->record);
    }
    const std::optional<Instant> since =
        id.isEmpty() ? std::nullopt : std::optional(store::beforeDrawing(id));
    for (int limit = 16;; limit *= 16) {
        std::vector<Run> runs = co_await recordsOf(context, job, since, limit);
        const bool isAll = std::ssize(runs) < limit || limit > 1'000'000;
        std::erase_if(runs, std::not_fn(fits));
        if (!runs.empty()) {
            co_return *std::ranges::max_element(runs, {}, &Run::startedAt);
        }
        if (isAll) {
            co_return std::nullopt;
        }
    }
}

/// A million runs that wait must not hide what has happened, nor the other way round.
void cutAndAddDelayed(Listing<Run>& listing, std::vector<Run> soonestFirst, size_t limit) {
    QSet<QString> movedOn;
    for (const Run& run : listing.items) {
        movedOn += run.id;
    }
    std::erase_if(soonestFirst, [&movedOn](const Run& run) { return movedOn.contains(run.id); });
    listing.cutTo(limit - std::min(soonestFirst.size(), limit / 2));
    append(listing.items, std::move(soonestFirst));
    listing.cutTo(limit);
}

/// Records outlast their nodes, so only a name that matches neither is a slip.
Task<> requireNodeOnRecord(Context* context, RunQuery query) {
    const Fleet fleet = co_await context->fleet.withoutTables();
    if (fleet.find(query.node) != nullptr) {
        co_return;
    }
    const RunQuery any{.jobs = query.jobs, .limit = 1, .node = query.node};
    const std::vector<Run> runs = co_await finalRuns(context, any);
    if (runs.empty()) {
        throw unknownName("node", query.node, fleet.names());
    }
}

} // namespace

Task<std::vector<Run>> Console::runs(RunQuery query) {
    Listing<Run> listing = co_await runListing(query);
    co_return std::move(listing.items);
}

Task<Listing<Run>> Console::runListing(RunQuery query) {
    query.jobs = co_await context_->jobsOrAll(query.jobs);
    if (!query.node.isEmpty()) {
        co_await requireNodeOnRecord(context_.get(), query);
    }
    // One more than the limit shows whether there are more.
    const int limit = std::min(query.limit, std::numeric_limits<int>::max() - 1);
    query.limit = limit + 1;
    std::vector<Run> delayed;
    if (query.withDelayed && query.node.isEmpty() && query.wants(Outcome::Queued)) {
        delayed = co_await delayedRuns(query.jobs, query.until.value_or(Instant::max()), query.limit);
    }
    std::vector<Run> runs;
    if (query.outcomes.isEmpty() || !std::ranges::all_of(query.outcomes, isFinal)) {
        runs = co_await unfinishedRuns(context_.get(), query.jobs, query.limit);
    }
    std::vector<Run> ended = co_await finalRuns(context_.get(), query);
    append(runs, std::move(ended));
    keepLatestOfEach(runs);
    std::erase_if(runs, [&query](const Run& run) { return !query.admits(run); });
    // A long run must not drop off the end of the list while it is still going.
    std::ranges::sort(runs, std::greater(), [](const Run& run) {
        return std::tuple(run.outcome == Outcome::Running, timeOf(run), run.id);
    });
    Listing<Run> listing{std::move(runs)};
    cutAndAddDelayed(listing, std::move(delayed), limit);
    sortNewestFirst(listing.items);
    co_return listing;
}

Task<QHash<QString, std::vector<Run>>> Console::recentRuns(QStringList jobs, int count) {
    std::vector<Task<std::vector<Run>>> reading;
    for (const QString& job : jobs) {
        const RunQuery query{.jobs = {job}, .limit = count};
        reading.push_back(finalRuns(context_.get(), query));
    }
    QHash<QString, std::vector<Run>> byJob;
    for (qsizetype index = 0; index < jobs.size(); ++index) {
        const std::vector<Run> runs = co_await std::move(reading[index]);
        byJob.insert(jobs[index], runs);
    }
    co_return byJob;
}

Task<Run> Console::run(QString job, QString id) {
    co_await context_->requireJob(job);
    const std::optional<Run> run = co_await findRun(context_.get(), job, id);
    if (run) {
        co_return *run;
    }
    if (id.isEmpty()) {
        throw Error(QString("%1 has no run on record that started; `solocron why %1` says why").arg(job));
    }
    throw InputError(
        QString("%1 has no run %2 on record; `solocron runs %1` lists them").arg(job, id.left(40)));
}

Task<Output> Console::output(Run run) {
    const store::StoredOutput stored = co_await store::readOutput(&context_->store, run);
    Output output{stored.head, stored.dropped, stored.tail, stored.missing, stored.isArriving};
    co_return output;
}

Task<Listing<Event>> Console::events(int limit, QString target) {
    constexpr int moreThanAreKept = 100'000;
    co_await context_->queries.meta();
    const QStringList names{target};
    const std::vector<store::JobRecord> job = co_await context_->queries.jobs(names);
    const int count = target.isEmpty() ? limit + 1 : moreThanAreKept;
    const QByteArray stream = context_->store.keys().events();
    const std::vector<store::StreamEntry> entries =
        co_await context_->queries.newest(stream, QByteArray(), count);
    Listing<Event> listing;
    for (const store::StreamEntry& entry : entries) {
        Event event = eventIn(entry);
        if (target.isEmpty() || event.target == target || (!job.empty() && event.target == everyJob)) {
            listing.items.push_back(std::move(event));
        }
    }
    listing.cutTo(limit);
    co_return listing;
}

} // namespace solocron::client
