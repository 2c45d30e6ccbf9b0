#include "node/membership/shutdown.h"

#include "base/log.h"

namespace solocron::node {
namespace {

/// How long a node whose runs are over still tries to record them and to finish its webhooks.
constexpr Duration patienceAtExit = 10s;
/// How much longer it waits for Redis to confirm that it has stopped.
constexpr Duration patienceForSignOff = 1s;
constexpr Duration patienceAtDeath = 1s;

} // namespace

Shutdown::Shutdown(Link& link, Runs& runs, Heartbeat& heartbeat, std::function<bool()> hasLooseEnds,
                   std::function<void(std::exception_ptr)> stopped)
    : link_(link), runs_(runs), heartbeat_(heartbeat), hasLooseEnds_(std::move(hasLooseEnds)),
      stopped_(std::move(stopped)), alarm_([this] { review(); }) {}

void Shutdown::begin() {
    if (begunAt_) {
        cancelRuns("its node was told to stop at once");
        return;
    }
    begunAt_ = lastRunAt_ = BootClock::now();
    log::info("stopping once its runs have ended; ask again to cancel them",
              {{"running", QString::number(runs_.going())}});
    heartbeat_.setState(store::NodeRecord::State::Stopping);
    alarm_.set(*begunAt_);
}

void Shutdown::cancelRuns(const QString& reason) {
    cancelReason_ = reason;
    alarm_.set(BootClock::now());
}

void Shutdown::die() {
    isDying_ = true;
    runs_.runner().keepWill();
    begin();
}

void Shutdown::review() {
    if (!stopped_) {
        return;
    }
    const BootTime now = BootClock::now();
    link_.waiters.add(alarm_);
    if (isDying_) {
        const BootTime deadBy = *begunAt_ + patienceAtDeath;
        if (now < deadBy && hasLooseEnds_()) {
            alarm_.setNoLaterThan(deadBy);
        } else {
            end(nullptr);
        }
        return;
    }
    cancelRunsIfDue(now);
    const bool isAnyRunGoing = std::ranges::any_of(
        runs_.all(), [](const HeldPtr& held) { return held->phase == HeldRun::Phase::Going; });
    if (std::exchange(wasAnyRunGoing_, isAnyRunGoing) || isAnyRunGoing) {
        lastRunAt_ = now;
    }

    const BootTime signOffBy = lastRunAt_ + patienceAtExit;
    const BootTime exitBy = signOffBy + patienceForSignOff;
    const bool isOutOfTime = now >= signOffBy;
    if (!isAnyRunGoing) {
        alarm_.setNoLaterThan(isOutOfTime ? exitBy : signOffBy);
    }
    if (isOutOfTime && !runs_.all().isEmpty()) {
        log::warning("Redis is away, so some runs will be recorded as lost",
                     {{"count", QString::number(runs_.all().size())}});
        end(nullptr);
    } else if ((!link_.phase.hasEverJoined() && runs_.all().isEmpty()) || now >= exitBy ||
               (link_.isAway() && !hasLooseEnds_())) {
        end(nullptr);
    } else if ((isOutOfTime || !hasLooseEnds_()) && !std::exchange(isSigningOff_, true)) {
        heartbeat_.setState(store::NodeRecord::State::Stopped);
    }
}

void Shutdown::cancelRunsIfDue(BootTime now) {
    if (const std::optional<Duration> timeout = link_.options.stopTimeout) {
        if (now >= *begunAt_ + *timeout) {
            cancelReason_ = "its node stopped, and --stop-timeout had passed";
        } else {
            alarm_.setNoLaterThan(*begunAt_ + *timeout);
        }
    }
    // At every review, since a claim that was under way may have brought more runs.
    if (!cancelReason_.isEmpty()) {
        runs_.cancelAll(cancelReason_);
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
