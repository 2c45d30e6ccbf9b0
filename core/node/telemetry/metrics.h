#pragma once

#include "node/telemetry/job_metrics.h"

#include <memory>

namespace solocron::node {

/// What this node has seen, in Prometheus's text format.
class Metrics {
public:
    Metrics();
    ~Metrics();
    Q_DISABLE_COPY_MOVE(Metrics)

    JobMetrics& jobs() { return jobs_; }

    void observeStart(Duration lateness);
    /// Of the job files.
    void observeLoad(bool isRejected);
    void countRedisError();
    void countScriptError();
    void countDroppedOutput(qint64 bytes);

    /// What others keep count of.
    struct Readings {
        bool isReady;
        int running;
        int slots;
        int jobs;
        qint64 unsentOutputBytes;
        int waitingForRoom;
        qint64 delayedRuns;
        qint64 droppedLogLines;
        qint64 droppedPings;
    };
    QByteArray text(const Readings& readings);

private:
    struct Families;
    std::unique_ptr<Families> families_;
    JobMetrics jobs_;
};

} // namespace solocron::node
