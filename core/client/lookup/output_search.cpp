#include "client/lookup/output_search.h"

#include "client/console.h"
#include "client/context.h"
#include "client/json.h"
#include "client/reading/history.h"
#include "store/reading/stored_output.h"

#include <QStringMatcher>

namespace solocron::client {
namespace {

/// A run that may have output.
struct OutputSource {
    QString job;
    QString runId;
    /// Known from the start only for a running run.
    std::optional<Run> run;
};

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

/// Newest first. Running runs are read before ended ones, so that none slips between.
Task<std::vector<OutputSource>> sourcesFor(Context* context, OutputQuery query) {
    std::vector<OutputSource> running = co_await runningSources(context, query.jobs);
    std::vector<OutputSource> sources = co_await endedSources(context, query.jobs, query.since);
    std::ranges::move(running, std::back_inserter(sources));
    if (!query.runId.isEmpty()) {
        std::erase_if(sources, [&query](const OutputSource& source) { return source.runId != query.runId; });
    }
    std::ranges::stable_sort(sources, std::greater(), &OutputSource::runId);
    sources.erase(std::ranges::unique(sources, {}, &OutputSource::runId).begin(), sources.end());
    co_return sources;
}

QString excerptAround(QStringView line, qsizetype match) {
    constexpr qsizetype most = OutputMatch::longestText;
    if (line.endsWith('\r')) {
        line.chop(1);
    }
    const qsizetype first =
        std::clamp<qsizetype>(match - most / 4, 0, std::max<qsizetype>(line.size() - most, 0));
    return (first > 0 ? "…" : "") + line.mid(first, most).toString() +
           (first + most < line.size() ? "…" : "");
}

/// Gathers matching lines, up to the limit.
class LineFinder {
public:
    explicit LineFinder(const OutputQuery& query)
        : matcher_(query.text, query.ignoreCase ? Qt::CaseInsensitive : Qt::CaseSensitive),
          limit_(query.limit) {}

    void search(const OutputSource& source, const store::StoredOutput& output) {
        found.runsSearched += output.head.isEmpty() && output.tail.isEmpty() ? 0 : 1;
        if (output.dropped == 0) {
            searchText(source, QString::fromUtf8(output.head + output.tail), true);
            return;
        }
        ++found.runsWithGaps;
        searchText(source, QString::fromUtf8(output.head), true);
        searchText(source, QString::fromUtf8(output.tail), false);
    }

    OutputMatches found;

private:
    void searchText(const OutputSource& source, const QString& text, bool isFromStart) {
        qint64 line = 1;
        qsizetype counted = 0;
        for (qsizetype at = matcher_.indexIn(text); at >= 0 && !found.hasMore;) {
            if (std::ssize(found.matches) == limit_) {
                found.hasMore = true;
                return;
            }
            const qsizetype start = text.lastIndexOf('\n', at) + 1;
            const qsizetype newline = text.indexOf('\n', at);
            const qsizetype end = newline < 0 ? text.size() : newline;
            line += QStringView(text).sliced(counted, start - counted).count('\n');
            counted = start;
            found.matches.push_back(
                {source.job, source.runId, source.run, isFromStart ? std::optional(line) : std::nullopt,
                 excerptAround(QStringView(text).sliced(start, end - start), at - start)});
            at = matcher_.indexIn(text, end);
        }
    }

    QStringMatcher matcher_;
    int limit_;
};

Task<OutputMatches> matchingLines(Context* context, OutputQuery query) {
    // Enough at once to hide the latency, and few enough to hold in memory.
    constexpr size_t window = 16;
    const std::vector<OutputSource> sources = co_await sourcesFor(context, query);
    LineFinder finder(query);
    for (size_t first = 0; first < sources.size() && !finder.found.hasMore; first += window) {
        std::vector<Task<store::StoredOutput>> reading;
        for (size_t index = first; index < std::min(first + window, sources.size()); ++index) {
            reading.push_back(store::readOutput(&context->store, sources[index].runId));
        }
        for (size_t index = 0; index < reading.size(); ++index) {
            const store::StoredOutput output = co_await std::move(reading[index]);
            finder.search(sources[first + index], output);
        }
    }
    co_return std::move(finder.found);
}

/// Run id → record, for the matches that lack theirs.
Task<QHash<QString, Run>> recordsForMatches(Context* context, const OutputMatches* found) {
    QHash<QString, QString> oldestOfJob;
    QSet<QString> wanted;
    for (const OutputMatch& match : found->matches) {
        if (!match.run) {
            oldestOfJob.insert(match.job, match.runId);
            wanted += match.runId;
        }
    }
    QHash<QString, Run> records;
    for (const QString& job : oldestOfJob.keys()) {
        const RunQuery query{.jobs = {job}, .since = beforeDrawing(oldestOfJob[job]), .limit = 1'000'000};
        const std::vector<Run> runs = co_await finalRuns(context, query);
        for (const Run& run : runs) {
            if (wanted.contains(run.id)) {
                records.insert(run.id, run);
            }
        }
    }
    co_return records;
}

} // namespace

QJsonObject outputMatchToJson(const OutputMatch& match) {
    return {{"job", match.job},
            {"run_id", match.runId},
            {"run", match.run ? QJsonValue(runToJson(*match.run)) : QJsonValue()},
            {"line", jsonOptional(match.line)},
            {"text", match.text}};
}

Task<OutputMatches> Console::searchOutput(OutputQuery query) {
    if (query.text.isEmpty() || query.text.contains('\n')) {
        throw InputError("the text to look for must be one line, and not empty");
    }
    query.jobs = co_await context_->jobsOrAll(query.jobs);
    OutputMatches found = co_await matchingLines(context_.get(), query);
    const QHash<QString, Run> records = co_await recordsForMatches(context_.get(), &found);
    for (OutputMatch& match : found.matches) {
        if (records.contains(match.runId)) {
            match.run = records[match.runId];
        }
    }
    co_return found;
}

} // namespace solocron::client
