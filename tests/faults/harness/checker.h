#pragma once

#include "faults/harness/conditions.h"

namespace solocron::faults {

/// What the checker found, of one trial or of several.
struct Findings {
    /// Each starts with the name of the promise that was broken, and a colon.
    QStringList violations;
    /// Group ("" at the top), name and count.
    QMap<QString, QMap<QString, qint64>> figures;

    /// A violation, unless `limit` names a condition under which nothing was promised.
    void add(const QString& promise, const QString& limit, const QString& text);
    void merge(const Findings& other);
    bool broke(const QString& promise) const;
    QJsonObject toJson() const;
};

/// From what the runs wrote: "twice", "early", "overlap", "group", "token", "pause" and "after".
void checkStarts(const History& history, Findings& findings);

/// From the records, held against what the runs wrote: "unaccounted", "two records", "false record",
/// "late" and "key".
void checkRecords(const History& history, Findings& findings);

/// From the nodes' logs: a "problem" for a failed script or odd data, and "silent" for a denial that they
/// hid.
void checkLogs(const History& history, Findings& findings);

/// All three, with the harness's own "problem"s and the figures.
Findings check(const History& history);

/// One attempt at one part of one firing.
struct Attempt {
    QString job;
    Instant scheduledAt;
    QString part;
    int number = 1;

    static Attempt of(const Start& start) {
        return {start.job, start.scheduledAt, start.part, start.attempt};
    }
    QString text() const;
    bool operator<(const Attempt& other) const {
        return std::tie(scheduledAt, job, part, number) <
               std::tie(other.scheduledAt, other.job, other.part, other.number);
    }
};

QString describe(const Start& start);

} // namespace solocron::faults
