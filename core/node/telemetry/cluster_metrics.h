#pragma once

#include "base/alarm.h"
#include "node/holding/runs.h"
#include "node/telemetry/job_metrics.h"

namespace solocron::node {

/// Reads the namespace's state when the node is scraped, and at no other time.
class ClusterMetrics {
public:
    ClusterMetrics(Link& link, const Runs& runs, JobMetrics& jobs);

    /// Calls `then` once text() and the jobs' times are fresh, or Redis has not answered for 3 s.
    void refresh(std::function<void()> then);

    /// Without a fresh reading, it says only that there is none.
    QByteArray text() const;

private:
    Task<> read();
    void doubtTimes(const store::ClusterReading& reading);
    void callWaiting();

    Link& link_;
    const Runs& runs_;
    JobMetrics& jobs_;
    std::optional<store::ClusterReading> reading_;
    BootTime freshUntil_;
    bool isReading_ = false;
    /// Changes when a node comes, goes or reloads, and when Redis loses its data.
    QString roster_;
    QString lastError_;
    std::vector<std::function<void()>> waiting_;
    Alarm patience_{[this] { callWaiting(); }};
};

} // namespace solocron::node
