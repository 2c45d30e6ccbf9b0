#include "ui/session/clues.h"

#include "ui/models/text/terminal.h"
#include "ui/models/text/words.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace solocron::ui {
namespace {

constexpr int mostFailuresRead = 100;
constexpr qsizetype outputEndSize = 4096;

/// Of a firing with several failed parts, some may have been run again since.
Task<std::optional<Run>> unmendedFailure(client::Console* console, QString job) {
    client::RunQuery query{.jobs = {job},
                           .outcomes = {Outcome::Failed, Outcome::TimedOut, Outcome::Lost},
                           .limit = mostFailuresRead};
    const std::vector<Run> failures = co_await console->runs(query);
    if (failures.empty()) {
        co_return std::nullopt;
    }
    query.outcomes = {Outcome::Succeeded};
    query.since = client::timeOf(failures.back());
    query.limit = 10 * mostFailuresRead;
    const std::vector<Run> successes = co_await console->runs(query);
    for (const Run& failure : failures) {
        const auto mends = [&failure](const Run& run) {
            return run.scheduledAt == failure.scheduledAt && run.part == failure.part &&
                   run.params == failure.params && client::timeOf(run) >= client::timeOf(failure);
        };
        if (std::ranges::none_of(successes, mends)) {
            co_return failure;
        }
    }
    co_return std::nullopt;
}

QString valueText(const QJsonValue& value) {
    const QByteArray list = QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact);
    return value.isUndefined() ? "not set" : QString::fromUtf8(list.sliced(1).chopped(1));
}

/// Long values are shown from just before where they differ.
QString keyChangeText(const client::KeyChange& change, int limit) {
    const QString from = valueText(change.from);
    const QString to = valueText(change.to);
    const qsizetype shared = std::ranges::mismatch(from, to).in1 - from.begin();
    const qsizetype skipped =
        std::max(from.size(), to.size()) > limit ? std::max<qsizetype>(0, shared - limit / 3) : 0;
    const auto cut = [&](const QString& value) {
        return (skipped > 0 ? "…" : "") + oneLine(value.mid(skipped), limit);
    };
    return QString("%1: %2 → %3").arg(oneLine(change.key, 60), cut(from), cut(to));
}

} // namespace

Task<Account> readAccount(client::Console* console, QString name) {
    auto readingJob = console->job(name);
    auto readingWhy = console->why(name);
    const client::JobStatus job = co_await readingJob;
    const QString sentence = co_await readingWhy;
    Account account{job.health, sentence};
    co_return account;
}

Task<Clues> readClues(client::Console* console, QString job, std::optional<Run> slowRun, bool isFailing) {
    const std::vector<client::Definition> definitions = co_await console->definitions(job);
    Clues clues{.run = slowRun, .definition = definitions.front()};
    if (!slowRun && isFailing) {
        clues.run = co_await unmendedFailure(console, job);
    }
    if (clues.run) {
        const client::Output output = co_await console->output(*clues.run);
        clues.outputEnd = (output.dropped > 0 ? output.tail : output.head + output.tail).right(outputEndSize);
    }
    co_return clues;
}

QString lastLinesOf(const QByteArray& output, int count) {
    QStringList lines = plainOutput(output).split('\n');
    lines.removeIf([](const QString& line) { return line.trimmed().isEmpty(); });
    lines = lines.mid(std::max<qsizetype>(0, lines.size() - count));
    for (QString& line : lines) {
        line = oneLine(line.replace('\t', ' '), 200);
    }
    return lines.join('\n');
}

QStringList changesIn(const client::Definition& definition, int limit) {
    QStringList changes;
    for (const client::KeyChange& change : definition.changes.value_or(std::vector<client::KeyChange>())) {
        changes += keyChangeText(change, limit);
    }
    if (definition.hasHiddenChange.value_or(false)) {
        changes += "a value that stays on the nodes, such as env or a URL";
    }
    return changes;
}

QString changeText(const client::Definition& definition, std::optional<Instant> succeededAt, Instant now) {
    const QStringList changes = changesIn(definition, 48);
    const QString time = definition.since ? timeText(*definition.since, now) : QString();
    if (changes.isEmpty()) {
        return time.isEmpty() ? QString() : "Its definition has not changed since " + time + '.';
    }
    const QString when =
        time.isEmpty() ? QString() : QString(" at %1, from %2").arg(time, oneLine(definition.node));
    const QString since = !definition.since                ? ""
                          : succeededAt > definition.since ? ", and it has succeeded since"
                                                           : ", and it has not succeeded since";
    constexpr qsizetype mostShown = 3;
    const QString more =
        changes.size() > mostShown ? "\nand " + countText(changes.size() - mostShown, "more key") : QString();
    return "Its definition changed" + when + since + ":\n" + changes.mid(0, mostShown).join('\n') + more;
}

} // namespace solocron::ui
