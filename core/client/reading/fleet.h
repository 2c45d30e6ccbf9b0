#pragma once

#include "client/node_status.h"
#include "client/watch/clock_reading.h"
#include "store/reading/queries.h"

namespace solocron::client {

struct Table {
    store::TableEntries entries;
    /// Sorted.
    QStringList jobs;
};
using TablePtr = std::shared_ptr<const Table>;

/// The latest process of one node name.
struct Member {
    store::NodeRecord record;
    NodeState state = NodeState::Up;
    bool drained = false;
    /// Never null, and shared by the nodes that have the same jobs.
    TablePtr table;

    /// Whether it is eligible for the jobs whose definition in force it has.
    bool takesWork() const { return state == NodeState::Up && !record.table.isEmpty(); }
    bool isEligible(const QString& job, const QString& digest) const;
    /// With `outdated` left empty.
    NodeStatus status() const;
};

/// The nodes at one moment.
struct Fleet {
    store::Meta meta;
    ClockReading clock;
    /// Sorted by name.
    std::vector<Member> members;
    /// Every process that may have running records, sorted, and those of them that are alive.
    QStringList holders;
    QSet<QString> aliveHolders;
    QSet<QString> aliveNames;

    const Member* find(const QString& name) const;
    QStringList names() const;
    /// Whether every job would be served as it is by the other.
    bool servesLike(const Fleet& other) const;
};

/// Reads the fleet, and each distinct job table only once.
class FleetReader {
public:
    explicit FleetReader(store::Queries& queries) : queries_(queries) {}

    Task<Fleet> withoutTables();
    /// Gives each of its nodes a table with only these jobs' entries.
    Task<> readEntries(Fleet* fleet, QStringList jobs);
    Task<Fleet> whole();

private:
    Task<> readTables(Fleet* fleet, std::vector<Member*> unread);
    void remember(const Fleet& fleet, const QSet<QString>& moved);

    store::Queries& queries_;
    QHash<QString, TablePtr> byFingerprint_;
    /// Stands in while a node is writing its table.
    QHash<QString, TablePtr> byNode_;
};

} // namespace solocron::client
