#include "client/lookup/output_search.h"

#include "client/console.h"
#include "client/context.h"
#include "client/json.h"
#include "client/lookup/output_sources.h"
#include "client/reading/history.h"
#include "store/reading/stored_output.h"

#include <QStringMatcher>

namespace solocron::client {
namespace {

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

Task<store::StoredOutput> outputOf(Context* context, OutputSource source) {
    store::StoredOutput output{source.shortOutput};
    if (output.head.isEmpty()) {
        const Run run{.id = source.runId};
        output = co_await store::readOutput(&context->store, run);
    }
    co_return output;
}

Task<OutputMatches> matchingLines(Context* context, OutputQuery query) {
    // Enough at once to hide the latency, and few enough to hold in memory.
    constexpr size_t window = 16;
    const OutputSources candidates = co_await sourcesFor(context, query);
    const std::vector<OutputSource>& sources = candidates.sources;
    LineFinder finder(query);
    finder.found.runsSearched = candidates.withoutText;
    for (size_t first = 0; first < sources.size() && !finder.found.hasMore; first += window) {
        std::vector<Task<store::StoredOutput>> reading;
        for (size_t index = first; index < std::min(first + window, sources.size()); ++index) {
            reading.push_back(outputOf(context, sources[index]));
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
        const RunQuery query{
            .jobs = {job}, .since = store::beforeDrawing(oldestOfJob[job]), .limit = 1'000'000};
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
