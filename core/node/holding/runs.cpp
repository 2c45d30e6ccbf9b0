#include "node/holding/runs.h"

#include "base/log.h"
#include "job/parameters.h"
#include "store/session/will.h"

namespace solocron::node {
namespace {

run::LastWill lastWillOf(const Link& link) {
    try {
        const store::Will will{link.options.redis, link.options.space, link.session.holder()};
        return {run::helperProgram("solocron-release"), will.serialize()};
    } catch (const Error& error) {
        log::warning("if this node is killed, its leases will stay until they expire",
                     {{"error", error.message()}});
        return {};
    }
}

/// What Redis holds is only data, and the definition may have changed since the trigger. Empty if it fits.
QString faultInParameters(const Job& job, Run& run) {
    try {
        if (!job.params.empty() || !run.params.isEmpty()) {
            run.params = withDefaultValues(job, checkedParameters(job, run.params));
        }
        return {};
    } catch (const FieldError& error) {
        return "not started: " + error.message();
    }
}

} // namespace

Runs::Runs(Link& link)
    : link_(link),
      runner_(
          lastWillOf(link),
          [this](const QString& runId, run::Result result) { end(held_.value(runId), std::move(result)); },
          [this] { noteShortage(); }) {
    if (!link.options.cgroup.isEmpty()) {
        runner_.useCgroup(link.options.cgroup);
    }
}

QString Runs::shortage() const {
    const bool holdsBack = going_ < link_.options.slots || runner_.waitingForRoom() > 0;
    return holdsBack ? runner_.shortage() : QString();
}

void Runs::noteShortage() {
    if (runner_.waitingForRoom() > 0) {
        log::warning("runs are waiting for room, and the node claims no more until they have started",
                     {{"cause", runner_.shortage()}});
    } else {
        log::info("no run waits for room any more");
    }
    onRoomChanged();
}

void Runs::admit(const EntryPtr& entry, store::Grant grant, BootTime claimedAt) {
    const Job& job = *entry->job();
    const auto held = std::make_shared<HeldRun>(entry, entry->job(), std::move(grant.run),
                                                std::move(grant.record), grant.plainUntil);
    const Run& run = held->run;
    held_.insert(run.id, held);
    ++going_;
    if (held->wasQueued()) {
        taken_.add({run.id, run.job.toUtf8(), held->record, link_.now()});
    }
    if (const QString fault = faultInParameters(job, held->run); !fault.isEmpty()) {
        abandon(held, Outcome::Failed, fault);
        return;
    }
    held->leaseTrustedUntil = claimedAt + trustIn(job.lease);
    held->renewAt = job.lock ? claimedAt : claimedAt + held->renewsEvery();
    if (job.lock) {
        const store::LockHolder holder{run.node, run.job, *run.fencingToken};
        held->lock = std::make_shared<HeldLock>(link_.store.redis(), *job.lock, holder);
    }
    if (BootClock::now() < held->renewAt) {
        start(*held);
    }
    onRenewalDue(held->renewAt);
}

void Runs::start(HeldRun& held) {
    held.phase = HeldRun::Phase::Going;
    held.run.startedAt = link_.now();
    const bool mayOutlast = held.job->onLeaseLost == OnLeaseLost::Continue;
    runner_.start({held.job, held.run, held.entry->callback(),
                   mayOutlast ? std::nullopt : std::optional(held.trustedUntil())});
    onStarted(held);
}

void Runs::abandon(const HeldPtr& held, Outcome outcome, const QString& reason) {
    if (outcome == Outcome::Skipped && held->wasQueued()) {
        taken_.remove(held->run.id);
    }
    end(held, {.outcome = outcome, .reason = reason, .finishedAt = BootClock::now()});
}

void Runs::cancel(const QString& runId, const QString& reason) {
    const HeldPtr held = held_.value(runId);
    if (held && held->phase == HeldRun::Phase::Preparing) {
        abandon(held, Outcome::Cancelled, reason);
    } else if (held && held->phase == HeldRun::Phase::Going) {
        runner_.stop(runId, Outcome::Cancelled, reason);
    }
}

void Runs::cancelAll(const QString& reason) {
    for (const QString& runId : held_.keys()) {
        cancel(runId, reason);
    }
}

void Runs::end(const HeldPtr& held, run::Result result) {
    held->phase = HeldRun::Phase::Ended;
    --going_;
    onEnded(held, std::move(result));
}

} // namespace solocron::node
