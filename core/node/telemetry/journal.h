#pragma once

#include "node/holding/runs.h"
#include "node/telemetry/metrics.h"

#include <QSet>

namespace solocron::node {

/// Writes what becomes of firings to the log and, if they are served, to the metrics.
class Journal {
public:
    explicit Journal(bool keepsMetrics) : metrics_(keepsMetrics ? std::make_unique<Metrics>() : nullptr) {}

    void started(const Run& run);
    void ended(const Run& run, const run::Result& result, Instant at);
    /// Redis recorded firings that had no run on this node, such as skipped or missed ones.
    void recorded(const QString& job, Outcome outcome, const QString& reason, qint64 count);
    /// A script left out a step. The same error is logged once a minute, and counted every time.
    void stepFailed(const QString& job, const QString& error);
    void redisFailed();
    /// It is logged once a minute, and counted every time.
    void outputShed(qint64 bytes, const QString& why);
    /// Drops what it holds of jobs that the node no longer has.
    void jobsLoaded(const JobBook& book);
    void reloadRejected(const QString& error);

    /// Only if it keeps them.
    Metrics& metrics() { return *metrics_; }

private:
    std::unique_ptr<Metrics> metrics_;
    /// Job → the last reason that was logged for skipping it, which is not repeated for every firing.
    QHash<QString, QString> lastSkip_;
    QSet<QString> loggedFailures_;
    BootTime loggedFailuresUntil_;
    qint64 shedOutputBytes_ = 0;
    BootTime loggedShedUntil_;
};

} // namespace solocron::node
