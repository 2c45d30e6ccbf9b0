#include "client/reading/fleet.h"

namespace solocron::client {
namespace {

using ProcessState = store::NodeRecord::State;

NodeState stateOf(const store::NodeRecord& node, bool drained, Instant now) {
    if (node.state == ProcessState::Stopped) {
        return NodeState::Stopped;
    }
    if (node.state == ProcessState::Dead || !node.isHeard(now)) {
        return NodeState::Silent;
    }
    return drained || node.replaced || node.state == ProcessState::Stopping ? NodeState::Draining
                                                                            : NodeState::Up;
}

TablePtr tableOf(store::TableEntries entries) {
    QStringList jobs = entries.keys();
    jobs.sort();
    return std::make_shared<const Table>(Table{std::move(entries), std::move(jobs)});
}

/// By name, and of one name the latest process first.
bool listedBefore(const store::NodeRecord& a, const store::NodeRecord& b) {
    return std::tie(a.name, a.replaced, b.joinedAt) < std::tie(b.name, b.replaced, a.joinedAt);
}

Fleet fleetOf(store::Meta meta, std::vector<store::NodeRecord> nodes, const QSet<QString>& drained) {
    static const TablePtr noTable = tableOf({});
    Fleet fleet{.meta = std::move(meta)};
    std::ranges::sort(nodes, listedBefore);
    for (const store::NodeRecord& node : nodes) {
        const NodeState state = stateOf(node, drained.contains(node.name), fleet.meta.now);
        fleet.holders += node.holder;
        if (state == NodeState::Up || state == NodeState::Draining) {
            fleet.aliveHolders += node.holder;
            fleet.aliveNames += node.name;
        }
        if (fleet.members.empty() || fleet.members.back().record.name != node.name) {
            fleet.members.push_back({node, state, drained.contains(node.name), noTable});
        } else if (fleet.aliveHolders.contains(node.holder)) {
            fleet.members.back().record.running += node.running;
        }
    }
    fleet.holders.sort();
    return fleet;
}

/// Equal where the stored tables are. `forget` edits those of nodes that are away, whatever their
/// fingerprints.
QString tableIdentity(const Member& member) {
    const bool away = member.state == NodeState::Silent || member.state == NodeState::Stopped;
    return member.record.table.isEmpty() ? '@' + member.record.name
                                         : member.record.table + (away ? "/away" : "");
}

} // namespace

bool Member::isEligible(const QString& job, const QString& digest) const {
    const auto entry = table->entries.constFind(job);
    return takesWork() && entry != table->entries.cend() && entry->labelsMatch && entry->digest == digest;
}

NodeStatus Member::status() const {
    return {.name = record.name,
            .host = record.host,
            .version = record.version,
            .state = state,
            .drained = drained,
            .labels = record.labels,
            .slots = record.slots,
            .running = record.running,
            .clockOffset = record.clockOffset,
            .joinedAt = record.joinedAt,
            .seenAt = record.seenAt,
            .error = record.error,
            .meter = record.meter,
            .jobs = table->jobs};
}

const Member* Fleet::find(const QString& name) const {
    const auto found =
        std::ranges::find(members, name, [](const Member& member) { return member.record.name; });
    return found == members.end() ? nullptr : &*found;
}

QStringList Fleet::names() const {
    QStringList names;
    for (const Member& member : members) {
        names += member.record.name;
    }
    return names;
}

bool Fleet::servesLike(const Fleet& other) const {
    return std::ranges::equal(members, other.members, [](const Member& a, const Member& b) {
        return a.record.name == b.record.name && a.state == b.state && a.drained == b.drained &&
               a.table == b.table && a.takesWork() == b.takesWork();
    });
}

Task<Fleet> FleetReader::withoutTables() {
    auto readingMeta = queries_.meta();
    auto readingNodes = queries_.nodes();
    auto readingDrained = queries_.drained();
    store::Meta meta = co_await readingMeta;
    const ClockReading clock{meta.now - ClockReading().now()};
    std::vector<store::NodeRecord> nodes = co_await readingNodes;
    const QSet<QString> drained = co_await readingDrained;
    Fleet fleet = fleetOf(std::move(meta), std::move(nodes), drained);
    fleet.clock = clock;
    co_return fleet;
}

Task<> FleetReader::readEntries(Fleet* fleet, QStringList jobs) {
    const std::vector<store::TableEntries> tables = co_await queries_.tablesOf(fleet->names(), jobs);
    for (size_t index = 0; index < tables.size(); ++index) {
        fleet->members[index].table = tableOf(tables[index]);
    }
}

Task<Fleet> FleetReader::whole() {
    Fleet fleet = co_await withoutTables();
    std::vector<Member*> unread;
    for (Member& member : fleet.members) {
        const QString& fingerprint = member.record.table;
        if (auto known = fingerprint.isEmpty() ? byNode_.value(member.record.name)
                                               : byFingerprint_.value(tableIdentity(member))) {
            member.table = std::move(known);
        } else {
            unread.push_back(&member);
        }
    }
    if (!unread.empty()) {
        co_await readTables(&fleet, std::move(unread));
    }
    co_return fleet;
}

Task<> FleetReader::readTables(Fleet* fleet, std::vector<Member*> unread) {
    QStringList identities;
    QStringList sources;
    for (const Member* member : unread) {
        if (!identities.contains(tableIdentity(*member))) {
            identities += tableIdentity(*member);
            sources += member->record.name;
        }
    }
    std::vector<store::TableEntries> entries = co_await queries_.tables(sources);
    std::vector<TablePtr> tables;
    std::ranges::transform(entries, std::back_inserter(tables), tableOf);
    for (Member* member : unread) {
        member->table = tables[identities.indexOf(tableIdentity(*member))];
    }

    // A table that was rewritten meanwhile may not be the one that its fingerprint stood for.
    const Fleet after = co_await withoutTables();
    QSet<QString> moved;
    for (qsizetype index = 0; index < sources.size(); ++index) {
        const Member* source = after.find(sources[index]);
        if (source == nullptr || tableIdentity(*source) != identities[index]) {
            moved += identities[index];
        }
    }
    remember(*fleet, moved);
}

void FleetReader::remember(const Fleet& fleet, const QSet<QString>& moved) {
    byFingerprint_.clear();
    byNode_.clear();
    for (const Member& member : fleet.members) {
        byNode_.insert(member.record.name, member.table);
        if (!member.record.table.isEmpty() && !moved.contains(tableIdentity(member))) {
            byFingerprint_.insert(tableIdentity(member), member.table);
        }
    }
}

} // namespace solocron::client
