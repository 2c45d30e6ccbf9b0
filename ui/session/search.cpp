#include "ui/session/search.h"

#include "client/lookup/output_search.h"
#include "ui/models/text/terminal.h"
#include "ui/models/text/words.h"

#include <QRegularExpression>

namespace solocron::ui {
namespace {

constexpr int mostMatchingLines = 200;
constexpr qsizetype shortestOutputSearch = 2;

QString nodeDescription(const client::NodeStatus& node) {
    QStringList parts{node.host, QString(client::nameOf(node.state))};
    for (const auto& [name, value] : node.labels.asKeyValueRange()) {
        parts.append(name == "host" ? QString() : name + '=' + value);
    }
    return dotted(parts);
}

/// The part of the line that a terminal would show, unless the match has been written over.
QString lineAround(const QString& line, const QString& text) {
    const QString plain = plainOutput(line.toUtf8());
    const QString shown = (plain.contains(text, Qt::CaseInsensitive) ? plain : line).trimmed();
    const qsizetype start = shown.indexOf(text, 0, Qt::CaseInsensitive) - 30;
    return start > 0 ? "…" + shown.mid(start) : shown;
}

} // namespace

QString MatchesModel::keyOf(const Match& match) const {
    static constexpr std::array kinds{"run ", "job ", "node ", "output "};
    return kinds[size_t(match.kind)] +
           (match.kind == Match::Kind::Output ? QString::number(match.rank) : match.name);
}

Cell MatchesModel::cell(const Match& match, int column) const {
    static constexpr std::array kinds{"Run", "Job", "Node", "Output"};
    static constexpr std::array glyphs{Glyph::Play, Glyph::List, Glyph::Server, Glyph::Terminal};
    if (column == 0) {
        return {.text = oneLine(match.name),
                .detail = kinds[size_t(match.kind)],
                .look = {glyphs[size_t(match.kind)], Tone::Muted},
                .strong = true};
    }
    const std::optional<Run>& run = match.run;
    return {oneLine(match.text),
            run ? dotted({outcomeText(*run), timeText(startOf(*run), now()), oneLine(run->node)})
                : QString()};
}

SortKey MatchesModel::sortKey(const Match& match, int column) const {
    return column == 0 ? SortKey{qint64(match.kind) * mostMatchingLines + match.rank, match.name}
                       : SortKey{0, match.text};
}

Search::Search(Session& session) : session_(session), model_(session.clock()) {}

void Search::start(const QString& text, std::optional<Duration> period) {
    text_ = text.trimmed();
    period_ = period;
    problem_.clear();
    hasMore_ = false;
    isSuperseded_ = isWaiting();
    if (!isSuperseded_) {
        askRedis();
    }
    model_.replaceGradually(text_.isEmpty() ? std::vector<Match>() : jobsAndNodes(),
                            [this] { Q_EMIT changed(); });
    Q_EMIT changed();
}

std::vector<Match> Search::jobsAndNodes() const {
    std::vector<Match> matches;
    // Room that is not used is never touched, and growing would copy thousands of large values.
    matches.reserve(size_t(session_.jobs().total()));
    const auto has = [this](const QString& text) { return text.contains(text_, Qt::CaseInsensitive); };
    session_.jobs().forEach([&](const client::JobStatus& job) {
        const bool isInName = has(job.name);
        if (isInName || has(QString::fromUtf8(job.definition->publicJson))) {
            const QString& description = job.definition->description;
            matches.push_back({.kind = Match::Kind::Job,
                               .name = job.name,
                               .text = isInName || has(description) ? description : "In its definition",
                               .rank = isInName ? 0 : 1});
        }
    });
    session_.nodes().forEach([&](const client::NodeStatus& node) {
        if (has(node.name) || has(nodeDescription(node))) {
            matches.push_back({.kind = Match::Kind::Node, .name = node.name, .text = nodeDescription(node)});
        }
    });
    return matches;
}

void Search::askRedis() {
    static const QRegularExpression runId(R"(\A[0-9]{13,18}\z)");
    if (text_.size() < shortestOutputSearch) {
        return;
    }
    if (!session_.isConnected()) {
        problem_ = "Redis is not connected.";
        return;
    }
    if (runId.match(text_).hasMatch()) {
        askForRun();
    }
    askForOutput();
}

void Search::askForRun() {
    QStringList jobs;
    session_.jobs().forEach([&jobs](const client::JobStatus& job) { jobs.append(job.name); });
    ++pending_;
    session_.ask(
        this, [jobs, id = text_](client::Console& console) { return console.runAmong(jobs, id); },
        [this](const std::optional<Run>& run) {
            std::vector<Match> matches;
            if (run) {
                matches.push_back({.kind = Match::Kind::Run, .name = run->job, .text = run->id, .run = run});
            }
            takeAnswer(std::move(matches), {});
        },
        [this](const QString& problem) { takeAnswer({}, problem); });
}

void Search::askForOutput() {
    const client::OutputQuery query{.text = text_,
                                    .ignoreCase = true,
                                    .since = period_ ? std::optional(session_.clock().now() - *period_)
                                                     : std::nullopt,
                                    .limit = mostMatchingLines};
    ++pending_;
    session_.ask(
        this, [query](client::Console& console) { return console.searchOutput(query); },
        [this](const client::OutputMatches& found) {
            std::vector<Match> matches;
            matches.reserve(found.matches.size());
            for (const client::OutputMatch& line : found.matches) {
                matches.push_back({Match::Kind::Output, line.job, lineAround(line.text, text_), line.run,
                                   int(matches.size())});
            }
            hasMore_ = found.hasMore && !isSuperseded_;
            takeAnswer(std::move(matches), {});
        },
        [this](const QString& problem) { takeAnswer({}, problem); });
}

void Search::takeAnswer(std::vector<Match> matches, const QString& problem) {
    --pending_;
    if (!isSuperseded_) {
        problem_ += problem;
        model_.merge(std::move(matches));
    } else if (!isWaiting()) {
        isSuperseded_ = false;
        askRedis();
    }
    Q_EMIT changed();
}

QString Search::summary() const {
    std::array<qint64, 4> counts{};
    model_.forEach([&counts](const Match& match) { ++counts[size_t(match.kind)]; });
    QStringList parts;
    for (size_t kind = 0; const char* noun : {"run", "job", "node", "line"}) {
        const qint64 count = counts[kind++];
        parts.append(count > 0 ? countText(count, noun) : QString());
    }
    if (counts.back() > 0) {
        parts.last() = (hasMore_ ? "the newest " : "") + parts.last() + " of output";
    }
    parts.append(isWaiting()          ? "searching output…"
                 : problem_.isEmpty() ? QString()
                                      : "not all was searched: " + problem_);
    const QString total = numberText(model_.total()) + (model_.total() == 1 ? " match" : " matches");
    return text_.isEmpty() ? QString() : dotted(QStringList{total} + parts);
}

} // namespace solocron::ui
