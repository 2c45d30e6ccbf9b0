#pragma once

#include "job/run.h"
#include "store/reading/stored_output.h"

namespace solocron::node {

/// What an alert has to say, whatever its target.
struct Notice {
    QString id;
    QString event;
    Instant at;
    QString space;
    /// One of these is empty: an alert is about a job or about a node.
    QString job;
    QString node;
    std::optional<Run> run;
    /// For an event with no run.
    QString reason;
    /// The end of the run's output, as plain text.
    QString output;

    /// Such as "Solocron: backup failed".
    QString title() const;
    /// The title, and then where, when and why, on one line.
    QString headline() const;
};

/// `job` and `overdueAfter` are those of the channel's job; an alert for the cluster brings its own.
Notice parseNotice(const QByteArray& storedAlert, const QString& space, const QString& job,
                   std::optional<Duration> overdueAfter);

/// The last lines, without a terminal's escape sequences and control characters.
QString lastLines(const store::StoredOutput& output, int count);

/// The text, or "…" and its end, in at most this many UTF-16 units.
QString endOf(const QString& text, qsizetype length);
/// The same for its start.
QString startOf(const QString& text, qsizetype length);

} // namespace solocron::node
