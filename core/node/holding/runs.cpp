#include "node/holding/runs.h"

#include "base/log.h"
#include "job/parameters.h"
#include "run/worker/application.h"
#include "store/records.h"
#include "store/session/will.h"

namespace solocron::node {
namespace {

run::LastWill lastWillOf(const Link& link) {
    try {
        const run::Application* application = link.options.application;
        const store::Will will{link.options.redis, link.options.space, link.session.holder(),
                               application != nullptr ? application->pid() : 0};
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

std::shared_ptr<HeldLock> lockOf(const HeldRun& held, redis::Client& redis) {
    if (!held.job->lock) {
        return {};
    }
    const store::LockHolder holder{held.run.node, held.run.job, *held.run.fencingToken};
    return std::make_shared<HeldLock>(redis, *held.job->lock, holder);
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
    if (link.options.application != nullptr) {
        runner_.useApplication(*link.options.application);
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

HeldPtr Runs::hold(const EntryPtr& entry, store::Grant grant, BootTime trustedFrom) {
    const Job& job = *entry->job();
    auto held = std::make_shared<HeldRun>(entry, entry->job(), std::move(grant.run), std::move(grant.record),
                                          grant.plainUntil);
    const Run& run = held->run;
    held_.insert(run.id, held);
    ++going_;
    if (held->wasQueued()) {
        taken_.add({run.id, run.job.toUtf8(), held->record, link_.now()});
    }
    held->leaseTrustedUntil = trustedFrom + trustIn(job.lease);
    return held;
}

void Runs::admit(const EntryPtr& entry, store::Grant grant, BootTime claimedAt) {
    const HeldPtr held = hold(entry, std::move(grant), claimedAt);
    if (const QString fault = faultInParameters(*held->job, held->run); !fault.isEmpty()) {
        abandon(held, Outcome::Failed, fault);
        return;
    }
    held->lock = lockOf(*held, link_.store.redis());
    held->renewAt = held->lock ? claimedAt : claimedAt + held->renewsEvery();
    if (BootClock::now() < held->renewAt) {
        start(*held);
    }
    onRenewalDue(held->renewAt);
}

void Runs::start(HeldRun& held) {
    held.run.startedAt = link_.now();
    launch(held, std::nullopt);
    onStarted(held);
}

// How much of the lease is left is unknown here. The application stops a run that has long had no node.
void Runs::resume(const JobBook& book, const run::Resumption& earlier) {
    const QByteArray epoch = earlier.memento.left(earlier.memento.indexOf(' '));
    const QByteArray record = earlier.memento.mid(epoch.size() + 1);
    const std::optional<Run> run = store::parseRun(record);
    const EntryPtr entry = run ? book.find(run->job) : nullptr;
    if (!entry || !run->startedAt || !run->fencingToken || held_.contains(run->id)) {
        throw InputError("hello: resume has a ticket twice, or one that is for none of its jobs");
    }
    link_.session.inherit(*run, epoch, earlier.startedAt);
    const BootTime now = BootClock::now();
    const HeldPtr held = hold(entry, {*run, record}, now);
    held->lock = lockOf(*held, link_.store.redis());
    if (held->lock) {
        held->lock->assumeHeld(std::chrono::floor<Duration>(now - earlier.startedAt));
    }
    held->renewAt = now;
    launch(*held, earlier);
    onResumed(*held);
    onRenewalDue(now);
}

void Runs::launch(HeldRun& held, std::optional<run::Resumption> earlier) {
    held.phase = HeldRun::Phase::Going;
    const bool mayOutlast = held.job->onLeaseLost == OnLeaseLost::Continue;
    runner_.start({.job = held.job,
                   .run = held.run,
                   .callback = held.entry->callback(),
                   .deadline = mayOutlast ? std::nullopt : std::optional(held.trustedUntil()),
                   .memento = link_.options.application != nullptr ? link_.session.epoch() + ' ' + held.record
                                                                   : QByteArray(),
                   .resumed = std::move(earlier)});
}

bool Runs::isRenewalOverdue() const {
    return std::ranges::any_of(held_, [now = BootClock::now()](const HeldPtr& held) {
        const auto left = held->trustedUntil() - now;
        return held->phase == HeldRun::Phase::Going && left > 0ms && left < shortestLease(*held->job) / 2;
    });
}

void Runs::forget(const HeldRun& held) {
    if (link_.options.application != nullptr) {
        link_.options.application->noteRecorded(held.run.id);
    }
    held_.remove(held.run.id);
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
