#pragma once

#include "store/reading/queries.h"

/// What a node's metrics say of the whole namespace.
namespace solocron::store {

/// A job's runs whose time has come, and that have not started.
struct Backlog {
    QString job;
    qint64 runs = 0;
    /// How long the oldest has waited. Backfills, and the runs of a paused job, are meant to wait.
    Duration age{};
};

struct ClusterReading {
    /// The most jobs in each of the lists here.
    static constexpr int mostJobs = 1000;

    Meta meta;
    std::vector<NodeRecord> nodes;
    HealthCounts health{};
    /// The jobs that need attention.
    std::vector<std::pair<QString, Health>> unwell;
    std::vector<Backlog> backlogs;
    qint64 undeliveredAlerts = 0;
};

/// A job that is well and has nothing queued adds nothing to its cost.
Task<ClusterReading> readCluster(Store* store);

struct JobTimes {
    std::optional<Instant> definedAt;
    /// The end of the last firing whose parts all succeeded.
    std::optional<Instant> succeededAt;
};

/// In the order asked for.
Task<std::vector<JobTimes>> readJobTimes(Store* store, QStringList jobs);

} // namespace solocron::store
