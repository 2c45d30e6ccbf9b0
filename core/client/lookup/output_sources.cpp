#include "client/lookup/output_sources.h"

#include "client/context.h"
#include "client/reading/history.h"
#include "store/records.h"

namespace solocron::client {
namespace {

Task<std::vector<OutputSource>> runningSources(Context* context, QStringList jobs) {
    const Fleet fleet = co_await context->fleet.withoutTables();
    const std::vector<store::RunningRecord> running = co_await context->queries.running(fleet.holders);
    const QSet<QString> wanted(jobs.begin(), jobs.end());
    std::vector<OutputSource> sources;
    for (const store::RunningRecord& record : running) {
        if (wanted.contains(record.run.job)) {
            sources.push_back({record.run.job, record.run.id, record.run});
        }
    }
    co_return sources;
}

/// `outputs` has the time of each output's last write, which for an ended run is its end.
Task<std::vector<OutputSource>> sourcesSince(Context* context, std::vector<OutputSource> sources,
                                             Instant since) {
    constexpr size_t page = 1000;
    std::vector<redis::Command> commands;
    for (size_t index = 0; index < sources.size(); ++index) {
        if (index % page == 0) {
            commands.push_back(store::commandOn("ZMSCORE", context->store.keys().outputs()));
        }
        commands.back().arguments += sources[index].runId.toUtf8();
    }
    const store::Replies times = co_await store::pipeline(&context->store.redis(), std::move(commands));
    std::vector<OutputSource> recent;
    for (size_t index = 0; index < sources.size(); ++index) {
        if (times[index / page][index % page].number() >= epochMs(since)) {
            recent.push_back(std::move(sources[index]));
        }
    }
    co_return recent;
}

Task<std::vector<OutputSource>> endedSources(Context* context, QStringList jobs,
                                             std::optional<Instant> since) {
    std::vector<redis::Command> commands;
    for (const QString& job : jobs) {
        for (const QString& list : {job, QString(job + "/problems")}) {
            commands.push_back(store::commandOn("LRANGE", context->store.keys().kept(list), {"0", "-1"}));
        }
    }
    const store::Replies lists = co_await store::pipeline(&context->store.redis(), std::move(commands));
    std::vector<OutputSource> sources;
    for (qsizetype index = 0; index < std::ssize(lists); ++index) {
        for (const redis::Reply& id : lists[index].items) {
            sources.push_back({jobs[index / 2], id.text()});
        }
    }
    if (since) {
        sources = co_await sourcesSince(context, std::move(sources), *since);
    }
    co_return sources;
}

Task<QStringList> jobsWithShortOutput(Context* context, QStringList jobs) {
    std::vector<redis::Command> commands;
    for (const QString& job : jobs) {
        commands.push_back(store::commandOn("HGET", context->store.keys().job(job), {"prints"}));
    }
    const store::Replies marks = co_await store::pipeline(&context->store.redis(), std::move(commands));
    QStringList printing;
    for (qsizetype index = 0; index < jobs.size(); ++index) {
        if (!marks[index].isNil()) {
            printing += jobs[index];
        }
    }
    co_return printing;
}

void sortSourcesNewestFirst(std::vector<OutputSource>& sources) {
    std::ranges::stable_sort(sources, std::greater(), &OutputSource::runId);
}

void addShortOutputs(OutputSources& found, const OutputQuery& query,
                     const std::vector<store::StreamEntry>& entries) {
    const Qt::CaseSensitivity sensitivity = query.ignoreCase ? Qt::CaseInsensitive : Qt::CaseSensitive;
    for (const store::StreamEntry& entry : entries) {
        const QByteArray output = entry.field("output");
        if (output.isEmpty() || (!query.runId.isEmpty() && runIn(entry).value_or(Run()).id != query.runId)) {
            continue;
        }
        if (!QString::fromUtf8(output).contains(query.text, sensitivity)) {
            ++found.withoutText;
        } else if (const std::optional<Run> run = runIn(entry)) {
            found.sources.push_back({run->job, run->id, run, output});
        }
    }
    // Each gives a line, and one beyond the limit shows that there are more.
    if (const auto enough = size_t(query.limit) + 1; found.sources.size() > 2 * enough) {
        sortSourcesNewestFirst(found.sources);
        found.sources.resize(enough);
    }
}

Task<OutputSources> shortSources(Context* context, OutputQuery query) {
    constexpr qsizetype jobsAtOnce = 16;
    constexpr int moreThanAreKept = 100'000;
    const QStringList jobs = co_await jobsWithShortOutput(context, query.jobs);
    const QByteArray after =
        query.since > Instant() ? QByteArray::number(epochMs(*query.since) - 1) : QByteArray();
    OutputSources found;
    for (qsizetype first = 0; first < jobs.size(); first += jobsAtOnce) {
        std::vector<Task<std::vector<store::StreamEntry>>> reading;
        for (const QString& job : jobs.mid(first, jobsAtOnce)) {
            reading.push_back(
                context->queries.newest(context->store.keys().runs(job), after, moreThanAreKept));
        }
        for (auto& task : reading) {
            const std::vector<store::StreamEntry> entries = co_await std::move(task);
            addShortOutputs(found, query, entries);
        }
    }
    co_return found;
}

} // namespace

// Running runs are read before ended ones, so that none slips between.
Task<OutputSources> sourcesFor(Context* context, OutputQuery query) {
    std::vector<OutputSource> running = co_await runningSources(context, query.jobs);
    std::vector<OutputSource> ended = co_await endedSources(context, query.jobs, query.since);
    OutputSources found = co_await shortSources(context, query);
    std::vector<OutputSource>& sources = found.sources;
    std::ranges::move(ended, std::back_inserter(sources));
    std::ranges::move(running, std::back_inserter(sources));
    if (!query.runId.isEmpty()) {
        std::erase_if(sources, [&query](const OutputSource& source) { return source.runId != query.runId; });
    }
    sortSourcesNewestFirst(sources);
    sources.erase(std::ranges::unique(sources, {}, &OutputSource::runId).begin(), sources.end());
    co_return found;
}

} // namespace solocron::client
