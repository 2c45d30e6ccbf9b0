#include "node/shutdown.h"

#include "base/log.h"

namespace solocron::node {
namespace {

/// How long a node whose runs are over still tries to record them and to finish its webhooks.
constexpr Duration patienceAtExit = 10s;

} // namespace

Shutdown::Shutdown(Link& link, Runs& runs, Heartbeat& heartbeat, std::function<bool()> hasLooseEnds,
                   std::function<void(std::exception_ptr)> stopped)
    : link_(link), runs_(runs), heartbeat_(heartbeat), hasLooseEnds_(std::move(hasLooseEnds)),
      stopped_(std::move(stopped)), alarm_([this] { review(); }) {}

void Shutdown::begin() {
    if (begunAt_) {
        cancelReason_ = "its node was told to stop at once";
        return;
    }
    begunAt_ = lastRunAt_ = BootClock::now();
    log::info("stopping once its runs have ended; ask again to cancel them",
              {{"running", QString::number(runs_.going())}});
    link_.mayClaim = false;
    heartbeat_.setState(store::NodeRecord::State::Stopping);
    alarm_.set(*begunAt_);
}

void Shutdown::review() {
    const BootTime now = BootClock::now();
    alarm_.set(now + 20ms);
    if (link_.options.stopTimeout && now >= *begunAt_ + *link_.options.stopTimeout) {
        cancelReason_ = "its node stopped, and --stop-timeout had passed";
    }
    if (!cancelReason_.isEmpty()) {
        runs_.cancelAll(cancelReason_);
    }
    const auto isGoing = [](const HeldPtr& held) { return held->phase == HeldRun::Phase::Going; };
    lastRunAt_ = std::ranges::any_of(runs_.all(), isGoing) ? now : lastRunAt_;

    const bool isOutOfTime = now > lastRunAt_ + patienceAtExit;
    if (isOutOfTime && !runs_.all().isEmpty()) {
        log::warning("Redis is away, so some runs will be recorded as lost",
                     {{"count", QString::number(runs_.all().size())}});
        end(nullptr);
    } else if (!link_.hasEverJoined() || now > lastRunAt_ + patienceAtExit + 1s ||
               (link_.isAway() && !hasLooseEnds_())) {
        end(nullptr);
    } else if ((isOutOfTime || !hasLooseEnds_()) && !std::exchange(isSigningOff_, true)) {
        heartbeat_.setState(store::NodeRecord::State::Stopped);
    }
}

void Shutdown::observe(const store::NodeRecord& self) {
    if (self.state == store::NodeRecord::State::Stopped) {
        end(nullptr);
    }
}

void Shutdown::end(std::exception_ptr why) {
    alarm_.cancel();
    if (stopped_) {
        std::exchange(stopped_, nullptr)(std::move(why));
    }
}

} // namespace solocron::node
