#include "node/placement.h"

namespace solocron::node {

Placement::Placement(Link& link, JobBook& book)
    : link_(link), book_(book), duty_(link, [this] { return link_.isJoined; }, [this] { return place(); }) {}

bool Placement::observe(const store::Beat& beat, bool wasSilent) {
    QMap<QString, QString> nodes;
    for (const store::NodeRecord& node : beat.nodes) {
        // While a table is changing, the last whole one stands for it.
        const QString table = node.table.startsWith('~') ? nodes_.value(node.name) : node.table;
        const bool isUp = node.state == store::NodeRecord::State::Up && !node.replaced;
        if (isUp && !table.isEmpty() && !beat.drained.contains(node.name)) {
            nodes.insert(node.name, table);
        }
    }
    wasAbsent_ = wasAbsent_ || wasSilent || !nodes_.contains(link_.options.name);
    return std::exchange(nodes_, nodes) != nodes || wasSilent;
}

Task<> Placement::fetchTables() {
    const QMap<QString, QString> nodes = nodes_;
    tables_.removeIf(
        [&](const decltype(tables_)::iterator& table) { return nodes.key(table.key()).isEmpty(); });
    for (auto node = nodes.begin(); node != nodes.end(); ++node) {
        if (node.key() != link_.options.name && *node != book_.fingerprint() && !tables_.contains(*node)) {
            const store::JobTable table = co_await store::readTable(&link_.store, node.key());
            // If it changed while it was read, a heartbeat will bring its new fingerprint.
            tables_.insert(fingerprintOf(table), table);
        }
    }
}

std::vector<Placement::Peer> Placement::otherNodes() const {
    std::vector<Peer> others;
    for (const auto& [name, fingerprint] : nodes_.asKeyValueRange()) {
        const auto table = tables_.constFind(fingerprint);
        const bool isSame = fingerprint == book_.fingerprint();
        if (name != link_.options.name && (isSame || table != tables_.constEnd())) {
            others.push_back({stableHash(name), isSame ? nullptr : &*table});
        }
    }
    return others;
}

Task<> Placement::place() {
    co_await fetchTables();
    const std::vector<Peer> others = otherNodes();
    const quint64 ownHash = stableHash(link_.options.name);
    for (const EntryPtr& entry : book_.entries()) {
        place(entry, others, ownHash);
    }
    wasAbsent_ = false;
}

void Placement::place(const EntryPtr& entry, const std::vector<Peer>& others, quint64 ownHash) {
    const Job& job = *entry->job;
    const quint64 jobHash = stableHash(job.name);
    const quint64 ownWeight = combineHashes(jobHash, ownHash);
    quint64 rivals = 0;
    entry->isPreferred = true;
    for (const Peer& other : others) {
        const QString digest = other.table != nullptr ? other.table->value(job.name) : job.digest;
        if (digest == job.digest) {
            entry->isPreferred = entry->isPreferred && ownWeight > combineHashes(jobHash, other.hash);
        } else if (!digest.isEmpty() && !digest.startsWith('!')) {
            rivals |= stableHash(digest);
        }
    }
    book_.plan(entry);
    // A new rival puts itself in force if it should be. One that has gone may have left its definition there.
    const quint64 before = std::exchange(entry->rivals, rivals);
    if (entry->standing == Entry::Standing::Outdated || (before != 0 && before != rivals) ||
        (wasAbsent_ && rivals != 0)) {
        onContested(entry);
    }
}

} // namespace solocron::node
