#include "node/recovery/recovery.h"

#include "base/log.h"
#include "redis/info.h"

namespace solocron::node {

Recovery::Recovery(Link& link, Runs& runs, const QueueMemory& queues, std::function<bool()> isAllBack)
    : link_(link), runs_(runs), queues_(queues),
      join_(
          link, [] { return true; }, [this] { return joinAndRestore(); }),
      report_(
          link, [this, isAllBack] { return link_.phase.isJoined() && isAllBack(); },
          [this] { return reportBack(); }),
      fetch_(link, [this] { return link_.phase.isJoined(); }, [this] { return fetchPauses(); }) {}

void Recovery::observe(const store::Beat& beat, std::optional<Instant> cursorsKnownUntil) {
    for (std::optional<Instant>& goneAt : peers_) {
        goneAt = goneAt.value_or(link_.now());
    }
    for (const store::NodeRecord& node : beat.nodes) {
        if (node.state == store::NodeRecord::State::Up || node.state == store::NodeRecord::State::Stopping) {
            peers_.insert(node.holder, std::nullopt);
        }
    }
    const std::optional<Instant> knownUntil = std::min(cursorsKnownUntil, queues_.completeAt());
    peers_.removeIf([&](const decltype(peers_)::iterator& peer) { return *peer && *peer <= knownUntil; });
    isDrained_ = beat.drained.contains(link_.options.name);
    if (std::exchange(pausesVersion_, beat.pausesVersion) != beat.pausesVersion) {
        fetch_.runSoon();
    }
}

Task<> Recovery::joinAndRestore() {
    if (link_.phase.isJoined()) {
        co_return;
    }
    redisWasAway_ = redisWasAway_ || link_.isAway();
    const bool isRecovering = co_await link_.session.join(redisWasAway_, peers_.keys());
    link_.redisAnswered();
    if (!link_.phase.hasEverJoined() && link_.session.hasInheritedLoss()) {
        knowsOnlyItsRuns_ = true;
        link_.phase.joined();
        link_.phase.redisForgot();
        co_return;
    }
    // A new node has nothing to put back, and waits until the others have done so.
    if (isRecovering && !link_.phase.isRestoring()) {
        join_.runAt(BootClock::now() + 100ms);
        co_return;
    }
    co_await inspectServer();
    if (link_.phase.isRestoring()) {
        co_await store::restore(&link_.session, memories());
        report_.runSoon();
    }
    link_.phase.joined();
}

Task<> Recovery::inspectServer() {
    const redis::Command info{{"INFO", "memory"}, link_.store.keys().meta()};
    QHash<QString, QString> memory;
    try {
        const redis::Reply reply = co_await link_.store.redis().call(info);
        memory = redis::parseInfo(reply);
    } catch (const redis::Error& error) {
        if (!error.isAnswer()) {
            throw;
        }
    }
    if (!memory.contains("maxmemory") && !link_.phase.hasEverJoined()) {
        log::info("Redis does not tell its memory: make sure that maxmemory-policy is noeviction, and that "
                  "--history-limit is at most a quarter of maxmemory",
                  {{"history_limit_bytes", QString::number(link_.options.historyLimit)}});
    }
    const qint64 maxMemory = memory.value("maxmemory").toLongLong();
    const QString policy = memory.value("maxmemory_policy");
    link_.historyLimit =
        maxMemory > 0 ? std::min(link_.options.historyLimit, maxMemory / 4) : link_.options.historyLimit;
    if (!policy.isEmpty() && policy != "noeviction") {
        log::warning("Redis may evict leases when it is full, and then runs can overlap: set "
                     "maxmemory-policy to noeviction",
                     {{"maxmemory-policy", policy}});
    }
}

std::vector<store::Memory> Recovery::memories() const {
    std::vector<store::Memory> memories;
    for (const TakenRuns::Taken& taken : runs_.taken().all()) {
        memories.push_back({runs_.all().contains(taken.id) ? "held" : "taken", taken.job, taken.record});
    }
    for (const auto& [job, pause] : pauses_) {
        memories.push_back({"pause", job, pause});
    }
    if (isDrained_) {
        memories.push_back({"drained"});
    }
    return memories;
}

Task<> Recovery::reportBack() {
    // Every node in good health has read the queues within this time of the others, and any of them may be
    // the only one left to put the runs back.
    constexpr Duration spreadOfReads = 2s;
    const Instant knownFrom =
        std::max(queues_.completeAt().value_or(Instant()) - spreadOfReads, runs_.taken().completeFrom());
    const std::vector<store::Memory> done{{"done", {}, QByteArray::number(epochMs(knownFrom))}};
    if (!knowsOnlyItsRuns_) {
        co_await store::restore(&link_.session, done);
    }
    knowsOnlyItsRuns_ = false;
    log::info("put back this node's jobs, cursors, pauses and leases");
    link_.phase.restored();
}

Task<> Recovery::fetchPauses() {
    auto reading = store::inBulk(link_.bulkStore.readHash(link_.store.keys().pauses()));
    auto pauses = co_await reading;
    co_await store::confirmEpoch(&link_.session);
    pauses_ = std::move(pauses);
}

} // namespace solocron::node
