#include "faults/harness/checker.h"

namespace solocron::faults {

void Findings::add(const QString& promise, const QString& limit, const QString& text) {
    if (limit.isEmpty()) {
        violations.append(promise + ": " + text);
    } else {
        ++figures["beyond_limits"][promise + '/' + limit];
    }
}

void Findings::merge(const Findings& other) {
    violations += other.violations;
    for (const auto& [group, counts] : other.figures.asKeyValueRange()) {
        for (const auto& [name, count] : counts.asKeyValueRange()) {
            figures[group][name] += count;
        }
    }
}

bool Findings::broke(const QString& promise) const {
    return std::ranges::any_of(violations,
                               [&](const QString& line) { return line.startsWith(promise + ':'); });
}

QJsonObject Findings::toJson() const {
    QJsonObject all{{"violations", violations.size()}};
    for (const auto& [group, counts] : figures.asKeyValueRange()) {
        QJsonObject inner;
        for (const auto& [name, count] : counts.asKeyValueRange()) {
            (group.isEmpty() ? all : inner).insert(name, count);
        }
        if (!group.isEmpty()) {
            all.insert(group, inner);
        }
    }
    return all;
}

QString Attempt::text() const {
    return QString("%1%2 at %3, attempt %4")
        .arg(job, part.isEmpty() ? "" : '/' + part)
        .arg(epochMs(scheduledAt))
        .arg(number);
}

QString describe(const Start& start) {
    return QString("%1 (token %2, started at %3 by %4)")
        .arg(Attempt::of(start).text())
        .arg(start.token)
        .arg(epochMs(start.at))
        .arg(start.life);
}

Findings check(const History& history) {
    Findings findings;
    QMap<QString, qint64> totals{{"runs", std::ssize(history.starts)}};
    for (const Event& event : history.events) {
        if (event.type == "problem") {
            findings.add("problem", {}, event.subject);
        } else if (event.type == "fault") {
            ++totals["faults"];
            ++findings.figures["faults_by_kind"][event.kind];
        } else if (event.type == "aged") {
            ++totals["absences"];
        } else if (event.type == "trial") {
            totals["seconds"] = (event.to - event.from) / 1s;
        } else if (event.type == "pause" || event.type == "trigger" || event.type == "demand" ||
                   event.type == "skew") {
            ++totals[event.type + 's'];
        }
    }
    totals["losses"] = std::ssize(history.all("loss"));
    findings.figures[""] = totals;
    checkStarts(history, findings);
    checkRecords(history, findings);
    checkLogs(history, findings);
    return findings;
}

} // namespace solocron::faults
