#pragma once

#include "job/job.h"
#include "job/run.h"

namespace solocron::client {

enum class NodeState { Up, Draining, Silent, Stopped };

QLatin1String nameOf(NodeState state);

/// The latest process of one node name.
struct NodeStatus {
    QString name;
    QString host;
    QString version;
    NodeState state = NodeState::Up;
    /// An operator drained it. A node that is stopping also shows as draining, without this.
    bool drained = false;
    TextMap labels;
    int slots = 0;
    int running = 0;
    /// Its wall clock less Redis's.
    Duration clockOffset{};
    Instant joinedAt;
    /// Its last heartbeat.
    Instant seenAt;
    /// A rejected reload, or why it cannot claim.
    QString error;
    /// How it measures commands: "cgroup" or "sampling". Empty for a release that does not.
    QString meter;
    /// Sorted names: the jobs in its files, and those for which another definition is in force.
    QStringList jobs;
    QStringList outdated;
};

/// A row of one node's own job table.
struct NodeJob {
    QString job;
    /// The definition that this node has.
    QString digest;
    bool outdated = false;
    /// The job asks for labels that the node lacks.
    bool labelMismatch = false;
    /// The job's last run on this node.
    std::optional<Run> last;
};

} // namespace solocron::client
