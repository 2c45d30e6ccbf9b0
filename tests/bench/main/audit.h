#pragma once

#include "bench/main/starts.h"
#include "redis/client.h"
#include "store/keys.h"

namespace solocron::bench {

/// Asks Redis, once the nodes have stopped, what became of each firing in the window that did not start.
class Audit {
public:
    /// What has not been looked up by the deadline is counted as `unchecked`.
    Audit(const QString& url, Window window, double deadline);
    ~Audit() { redis_.close(); }
    Q_DISABLE_COPY_MOVE(Audit)

    /// For jobs that were due every second.
    void check(const QString& space, const QString& prefix, const Firings& firings);

    /// `did_not_run`, and what it is the sum of: the outcomes `missed`, `skipped`, `lost` and `queued`;
    /// `pending`, which no node had reached; `trimmed`, older than all of a history that is at its limit;
    /// `unchecked`; and `unaccounted`, which is a fault.
    QJsonObject toJson() const;

private:
    Task<> checkJob(store::Keys keys, QString job, std::vector<qint64> gaps, size_t historyLength);

    redis::Client redis_;
    Window window_;
    double deadline_;
    std::map<QString, qint64> counts_;
};

} // namespace solocron::bench
