#include "node/membership/heartbeat.h"

#include "base/log.h"

#include <QSysInfo>

namespace solocron::node {

Heartbeat::Heartbeat(Link& link, const Runs& runs, OverdueScan& scan)
    : link_(link), runs_(runs), scan_(scan),
      record_{.name = link.options.name,
              .host = QSysInfo::machineHostName(),
              .version = SOLOCRON_VERSION,
              .labels = link.options.labels,
              .slots = link.options.slots,
              .meter = link.options.cgroup.isEmpty() ? "sampling" : "cgroup"},
      duty_(link, [this] { return link_.phase.isJoined(); }, [this] { return beat(); }) {}

void Heartbeat::setState(store::NodeRecord::State state) {
    state_ = state;
    setHindrance(hindrance_);
}

void Heartbeat::setHindrance(const QString& hindrance) {
    using State = store::NodeRecord::State;
    hindrance_ = hindrance;
    record_.state = state_ == State::Up && !hindrance.isEmpty() ? State::Stopping : state_;
    if (record_.state != State::Up) {
        link_.phase.claimsStopped();
    }
    duty_.runSoon();
}

void Heartbeat::setRejectedReload(const QString& error) {
    rejectedReload_ = error;
    duty_.runSoon();
}

void Heartbeat::showOddData(const QString& error) {
    // Longer than the minute within which a job that cannot be claimed is tried again.
    oddDataUntil_ = BootClock::now() + 90s;
    oddData_ = error;
}

store::BeatRequest Heartbeat::request() {
    record_.running = runs_.going();
    record_.clockOffset = wallClock() - link_.now();
    QStringList errors{state_ == store::NodeRecord::State::Up ? hindrance_ : QString(), rejectedReload_,
                       link_.problem(), runs_.waitingForRoom() > 0 ? runs_.shortage() : QString(),
                       BootClock::now() < oddDataUntil_ ? oddData_ : QString()};
    errors.removeAll(QString());
    record_.error = errors.value(0).left(2000);
    // Trying every command is a third of a beat's cost. A script that meets a denial finds it sooner by
    // itself.
    const bool looksForDenial = !link_.phase.mayClaim() || !link_.problem().isEmpty() || ++beats_ % 3 == 0;
    return {record_, link_.historyLimit, scan_.place(), skipWaiting_, lastRedefined_, looksForDenial};
}

Task<> Heartbeat::beat() {
    const BootTime sent = BootClock::now();
    const store::BeatRequest asked = request();
    store::Beat beat = co_await store::beat(&link_.session, asked);
    const auto self = std::ranges::find(beat.nodes, link_.session.holder(), &store::NodeRecord::holder);
    if (self == beat.nodes.end()) {
        throw Error("Redis has this node recorded as dead: restart it");
    }
    link_.redisAnswered();
    link_.observeDenial(beat.denial);
    noteName(*self, beat);
    const bool couldClaim = link_.phase.mayClaim();
    advancePhase(*self, beat);
    const bool isRecovering = link_.phase.isRecovering();

    const bool hasMoreWaiting = std::max(beat.waiting.size(), beat.delayed.size()) == store::Beat::pageSize;
    skipWaiting_ = hasMoreWaiting ? skipWaiting_ + int(store::Beat::pageSize) : 0;
    lastRedefined_ = beat.lastRedefined;
    const bool hasMorePages = hasMoreWaiting || size_t(beat.redefined.size()) == store::Beat::pageSize;
    // Under load every node is late, and stepping in for each other would only add to it.
    const bool isLateItself = couldClaim && link_.phase.mayClaim() && scan_.isBusy(beat.overdueUntil);
    // Cursors that are still being put back say nothing about what has run.
    if (isRecovering) {
        scan_.restart();
    } else if (!isLateItself && scan_.observe(beat)) {
        duty_.runSoon();
    }
    duty_.runAt(sent + (isRecovering || hasMorePages ? 100ms : 1s));
    scan_.adoptDelayed(beat);
    onBeat(beat, *self, BootClock::now() - std::exchange(lastBeatAt_, sent) > 4s);
    if (link_.phase.mayClaim() && sent >= readClockAt_) {
        readClockAt_ = sent + 3s;
        co_await link_.session.readClock();
    }
}

void Heartbeat::advancePhase(const store::NodeRecord& self, const store::Beat& beat) {
    beat.isRecovering ? link_.phase.othersRestoring() : link_.phase.allRestored();
    const bool takesWork = !self.replaced && !beat.drained.contains(record_.name) &&
                           record_.state == store::NodeRecord::State::Up && beat.denial.isEmpty();
    takesWork ? link_.phase.claimsAllowed() : link_.phase.claimsStopped();
}

void Heartbeat::noteName(const store::NodeRecord& self, const store::Beat& beat) {
    // Remembered, so that a wipe does not reset the time at which the node joined.
    record_.joinedAt = self.replaced ? Instant() : self.joinedAt;
    if (std::exchange(hasName_, !self.replaced) == !self.replaced ||
        record_.state != store::NodeRecord::State::Up) {
        return;
    }
    const auto owner = std::ranges::find_if(
        beat.nodes, [&](const store::NodeRecord& node) { return node.name == self.name && !node.replaced; });
    if (self.replaced) {
        log::warning(
            "another live node has this name; waiting until it stops (give each node its own --name)",
            {{"node", self.name}, {"its_host", owner == beat.nodes.end() ? QString() : owner->host}});
    } else {
        log::info("joined", {{"node", self.name},
                             {"namespace", link_.options.space},
                             {"redis", link_.options.redis.displayUrl()}});
    }
}

} // namespace solocron::node
