#include "client/console.h"

#include "client/context.h"
#include "client/reading/history.h"
#include "client/unknown_job.h"
#include "store/reading/delayed_runs.h"

#include <QRegularExpression>

namespace solocron::client {
namespace {

constexpr int everyRecord = 1'000'000;

bool mayBeRunId(const QString& text) {
    static const QRegularExpression form(R"(\A[0-9]{1,18}\z)");
    return form.match(text).hasMatch();
}

/// Reads forwards from when the id was drawn, since most runs end soon after that.
Task<QString> jobWithFinalRecord(Context* context, QStringList jobs, QString id) {
    const QByteArray start = QByteArray::number(epochMs(store::beforeDrawing(id)));
    const QByteArray digits = id.toUtf8();
    std::map<QByteArray, QByteArray> unread;
    for (const QString& job : jobs) {
        unread.insert(
            {{context->store.keys().runs(job), start}, {context->store.keys().problems(job), start}});
    }
    for (qint64 searched = 0, page = 2; !unread.empty(); page *= 4) {
        if (searched >= Console::runSearchLimit) {
            throw FieldError("job",
                             QString("the run is not among %1 records searched; name its job").arg(searched));
        }
        page = std::clamp<qint64>(20'000 / std::ssize(unread), 1, std::min<qint64>(page, 1000));
        std::vector<redis::Command> commands;
        commands.reserve(unread.size());
        for (const auto& [stream, from] : unread) {
            commands.push_back(
                store::commandOn("XRANGE", stream, {from, "+", "COUNT", QByteArray::number(page)}));
        }
        const store::Replies pages = co_await store::pipeline(&context->store.redis(), std::move(commands));
        auto stream = unread.begin();
        for (const redis::Reply& reply : pages) {
            for (const store::StreamEntry& entry : store::entriesOf(reply)) {
                const auto run = entry.field("run").contains(digits) ? runIn(entry) : std::nullopt;
                if (run && run->id == id) {
                    co_return run->job;
                }
                stream->second = '(' + entry.id;
            }
            searched += std::ssize(reply.items);
            stream = std::ssize(reply.items) < page ? unread.erase(stream) : std::next(stream);
        }
    }
    co_return QString();
}

Task<std::optional<Run>> delayedRunAmong(Context* context, QStringList jobs, QString id) {
    std::vector<Task<std::optional<store::DelayedRun>>> looking;
    for (const QString& job : jobs) {
        looking.push_back(
            store::findDelayedRun(&context->store.redis(), &context->store.keys(), job, id.toLatin1()));
    }
    for (auto& task : looking) {
        const std::optional<store::DelayedRun> delayed = co_await std::move(task);
        if (delayed) {
            co_return store::parseRun(delayed->record);
        }
    }
    co_return std::nullopt;
}

/// Looks in the order in which a run moves, so that it cannot slip between. Empty if none has it.
Task<QString> jobWithRun(Console* console, Context* context, QStringList jobs, QString id) {
    const QByteArrayList delays{context->store.keys().delays()};
    const std::vector<QByteArrayList> scanned =
        co_await store::scanEach(&context->store.redis(), "ZSCAN", delays);
    const QSet<QByteArray> withDelays(scanned.front().begin(), scanned.front().end());
    QStringList waiting = jobs;
    waiting.removeIf([&withDelays](const QString& job) { return !withDelays.contains(job.toUtf8()); });
    const std::optional<Run> delayed = co_await delayedRunAmong(context, waiting, id);
    if (delayed) {
        co_return delayed->job;
    }
    const RunQuery query{.jobs = jobs,
                         .outcomes = {Outcome::Queued, Outcome::Running},
                         .limit = everyRecord,
                         .withDelayed = false};
    const std::vector<Run> unfinished = co_await console->runs(query);
    if (const auto found = std::ranges::find(unfinished, id, &Run::id); found != unfinished.end()) {
        co_return found->job;
    }
    QString job = co_await jobWithFinalRecord(context, jobs, id);
    co_return job;
}

Task<std::vector<Run>> lookAtFiring(Console* console, QString job, QString firing) {
    const RunQuery query{
        .jobs = {job}, .since = store::beforeDrawing(firing), .limit = everyRecord, .withDelayed = false};
    const std::vector<Run> records = co_await console->runs(query);
    std::map<std::pair<int, QString>, Run> latest;
    for (const Run& run : records) {
        if (firingOf(run) == firing) {
            Run& kept = latest[{run.shard.value_or(0), run.part}];
            kept = run.id.toLongLong() >= kept.id.toLongLong() ? run : kept;
        }
    }
    std::vector<Run> parts;
    std::ranges::transform(latest, std::back_inserter(parts), [](const auto& part) { return part.second; });
    co_return parts;
}

} // namespace

Task<std::optional<Run>> Console::runAmong(QStringList jobs, QString id) {
    if (jobs.isEmpty() || !mayBeRunId(id)) {
        co_return std::nullopt;
    }
    QString job = jobs.first();
    if (jobs.size() > 1) {
        job = co_await jobWithRun(this, context_.get(), jobs, id);
    }
    std::optional<Run> found;
    try {
        if (!job.isEmpty()) {
            found = co_await run(job, id);
        }
    } catch (const UnknownJob&) {
        throw;
    } catch (const InputError&) {
        found.reset();
    }
    co_return found;
}

Task<std::vector<Run>> Console::latestAttempts(QString job, QString firing) {
    const QStringList jobs(job);
    const std::optional<Run> delayed = co_await delayedRunAmong(context_.get(), jobs, firing);
    if (delayed) {
        co_return std::vector<Run>(1, *delayed);
    }
    std::vector<Run> parts = co_await lookAtFiring(this, job, firing);
    // One look can see a failure and miss the retry that came with it, since the queue is read first.
    while (std::ranges::all_of(parts, isFinal, &Run::outcome)) {
        std::vector<Run> again = co_await lookAtFiring(this, job, firing);
        const bool isSettled = std::ranges::equal(parts, again, {}, &Run::id, &Run::id);
        parts = std::move(again);
        if (isSettled) {
            break;
        }
    }
    co_return parts;
}

} // namespace solocron::client
