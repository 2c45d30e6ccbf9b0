#include "faults/harness/history.h"

#include <QDateTime>
#include <QDir>
#include <QJsonDocument>

namespace solocron::faults {
namespace {

/// Only whole lines, since a file may still be growing.
QByteArrayList linesOf(const QString& path) {
    QByteArrayList lines = contentsOf(path).split('\n');
    lines.removeLast();
    return lines;
}

Instant instantOf(const QJsonValue& value) {
    return fromEpochMs(value.toInteger());
}

Event eventOf(const QJsonObject& line) {
    return {line["type"].toString(),   line["kind"].toString(),   line["subject"].toString(),
            instantOf(line["from"]),   instantOf(line["to"]),     instantOf(line["since"]),
            instantOf(line["cursor"]), line["detail"].toString(), Duration(line["amount"].toInteger())};
}

Record recordOf(const QJsonObject& line) {
    return {.id = line["id"].toString(),
            .job = line["job"].toString(),
            .first = instantOf(line["scheduled_at"]),
            .last =
                instantOf(line[line.contains("last_scheduled_at") ? "last_scheduled_at" : "scheduled_at"]),
            .count = line["count"].toInteger(1),
            .part = line["part"].toString(),
            .parts = line["parts"].toInt(),
            .attempt = line["attempt"].toInt(1),
            .token = line["token"].toString().toLongLong(),
            .outcome = line["outcome"].toString(),
            .reason = line["reason"].toString(),
            .finishedAt = instantOf(line["finished_at"]),
            .isShard = line.contains("shard"),
            .isLate = line["late"].toBool()};
}

Instant firingOf(const QString& word) {
    return fromEpochMs(word.contains('T') ? QDateTime::fromString(word, Qt::ISODateWithMs).toMSecsSinceEpoch()
                                          : word.toLongLong());
}

std::vector<qint64> tokensOf(const QString& word) {
    std::vector<qint64> tokens;
    for (const QString& token : word == "free" ? QStringList() : word.split(',', Qt::SkipEmptyParts)) {
        tokens.push_back(token.toLongLong());
    }
    return tokens;
}

Start startOf(const QStringList& words, const JobSpec& job) {
    const QString shard = job.shards > 1 ? words[7] : QString();
    return {.job = job.name,
            .scheduledAt = firingOf(words[6]),
            .part = job.onAllNodes ? words[9] : shard,
            .attempt = words[8].toInt(),
            .token = words[1].toLongLong(),
            .node = words[9],
            .life = words[10],
            .at = fromEpochMs(words[4].toLongLong() / 1000),
            .bootMicroseconds = words[3].toLongLong(),
            .met = tokensOf(words[2]),
            .mayOverlap = words[11] == "allow"};
}

std::vector<Start> startsIn(const QString& path, const QMap<QString, JobSpec>& jobs) {
    std::vector<Start> starts;
    QHash<QString, size_t> byToken;
    for (const QByteArray& line : linesOf(path)) {
        const QStringList words = QString::fromUtf8(line).split(' ');
        if (words[0] == "start") {
            byToken.insert(words[1], starts.size());
            starts.push_back(startOf(words, jobs[words[5]]));
        } else {
            starts.at(byToken.value(words[1])).exitCode = words[2].toInt();
        }
    }
    std::ranges::sort(starts, {}, &Start::bootMicroseconds);
    return starts;
}

/// A run that was queued under an earlier definition cannot tell which part it is. Its record can.
void learnParts(History& history) {
    QHash<qint64, const Record*> byToken;
    for (const std::vector<Record>& era : history.eras) {
        for (const Record& record : era) {
            byToken.insert(record.token, &record);
        }
    }
    for (Start& start : history.starts) {
        if (history.jobs[start.job].changesParts) {
            const Record* record = byToken.value(start.token);
            start.part = record != nullptr ? record->part : "unknown-" + QString::number(start.token);
            start.layout = record != nullptr ? record->layout() : QString();
        }
    }
}

QStringList troubleIn(const QString& logPath) {
    QStringList lines;
    for (const QByteArray& line : linesOf(logPath)) {
        if (!line.left(40).toLower().contains(" info ")) {
            lines.append(QString::fromUtf8(line));
        }
    }
    return lines;
}

} // namespace

QByteArray contentsOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QByteArray Event::toLine() const {
    const QJsonObject line{{"type", type},
                           {"kind", kind},
                           {"subject", subject},
                           {"from", epochMs(from)},
                           {"to", epochMs(to)},
                           {"since", epochMs(since)},
                           {"cursor", epochMs(cursor)},
                           {"detail", detail},
                           {"amount", qint64(amount.count())}};
    return QJsonDocument(line).toJson(QJsonDocument::Compact) + '\n';
}

QString eraFile(int index) {
    return QString("records-%1.jsonl").arg(index);
}

History History::read(const QString& folder) {
    const QDir files(folder);
    History history;
    for (const QByteArray& line : linesOf(files.filePath("timeline.jsonl"))) {
        history.events.push_back(eventOf(QJsonDocument::fromJson(line).object()));
    }
    const std::vector<Event> trials = history.all("trial");
    const Event trial = trials.empty() ? Event() : trials.back();
    const bool forLastRelease = !history.all("last_release").empty();
    for (const JobSpec& job :
         catalogue(trial.subject.toInt(), trial.detail == detail::embedded, forLastRelease)) {
        history.jobs.insert(job.name, job);
    }
    history.starts = startsIn(files.filePath("witness.log"), history.jobs);
    for (int index = 0; files.exists(eraFile(index)); ++index) {
        std::vector<Record>& era = history.eras.emplace_back();
        for (const QByteArray& line : linesOf(files.filePath(eraFile(index)))) {
            // The jobs that are made to ail are outside the catalogue, and are judged as they go.
            if (Record record = recordOf(QJsonDocument::fromJson(line).object());
                history.jobs.contains(record.job)) {
                era.push_back(std::move(record));
            }
        }
    }
    learnParts(history);
    for (const Event& life : history.all("life")) {
        history.logs.insert(life.kind, troubleIn(files.filePath(life.kind + ".log")));
    }
    return history;
}

std::vector<Event> History::all(const QString& type) const {
    std::vector<Event> found;
    std::ranges::copy_if(events, std::back_inserter(found),
                         [&](const Event& event) { return event.type == type; });
    return found;
}

} // namespace solocron::faults
