#pragma once

#include "base/time.h"

#include <QJsonObject>

#include <vector>

namespace solocron::client {

/// One line of `status`.
struct StatusItem {
    enum class Kind { Namespace, Node, Job, Alert };

    Kind kind = Kind::Job;
    /// The namespace, node or job. For an alert: its job, or empty for one of `cluster.notify`'s own.
    QString name;
    /// One word: a job's health, or paused, empty, down, silent, error or undelivered.
    QString condition;
    /// The first cause, and what to do next.
    QString reason;
    /// The other job that the reason names, if any.
    QString causeJob;
    /// False for a paused job, which is only listed.
    bool needsAttention = true;
};

QLatin1String nameOf(StatusItem::Kind kind);

struct Status {
    Instant at;
    /// Worst first.
    std::vector<StatusItem> items;
    /// Retired jobs are not counted.
    qint64 jobs = 0;
    qint64 nodesUp = 0;

    /// No item needs attention.
    bool isOk() const;
};

/// What `status --json` prints. It holds no counts, so leaving items out hides their jobs.
QJsonObject statusToJson(const Status& status);

} // namespace solocron::client
