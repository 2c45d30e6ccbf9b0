#include "node/dispatch/dispatcher.h"

#include "node/dispatch/catch_up.h"

#include <span>

namespace solocron::node {
namespace {

/// As many as a node has slots by default.
constexpr int mostClaims = 256;
constexpr int bytesAClaim = 128;

/// A node whose reports fall this far behind starts nothing more.
constexpr qsizetype mostUnrecorded = 50'000;

/// Starting a command holds up the event loop, and so the renewal of leases, for about a millisecond.
constexpr int mostCommands = 40;

/// Catching up costs Redis several times what a timely claim does. If it went first, a backlog would
/// make more jobs fall behind than it brought back. So it gets a trickle, and the time that is left. The
/// trickle is counted in batches, so that its share of Redis's time does not grow with the number of nodes.
constexpr int leastBehind = 8;
constexpr int batchesForATrickle = 12;
constexpr int mostBehind = 50;

/// A node that is this late with a large batch is hard pressed for a while. The time that it has left may be
/// what other nodes need for their timely claims, so it catches up in small batches, between which Redis
/// serves theirs.
constexpr Duration pressingLateness = 400ms;
constexpr Duration pressedFor = 2s;
constexpr int mostBehindWhenPressed = 16;

/// A full node waits this long for a slot before it claims its firings for the queue.
constexpr Duration patienceForSlot = 200ms;

/// Runs that arrive one by one, in a stream, are taken this often and so share their scripts.
constexpr Duration streamInterval = 10ms;

} // namespace

struct Dispatcher::Gathering {
    int room;
    int commands = 0;
    std::vector<store::Claim> claims;
    std::vector<EntryPtr> entries;

    void add(const EntryPtr& entry, std::span<const store::Claim> more) {
        if (const std::optional<Stretch>& overtaken = entry->overtaken()) {
            claims.push_back({entry->job(), *entry->cursor(), *overtaken, false, entry->cursor()});
            entries.push_back(entry);
        }
        claims.insert(claims.end(), more.begin(), more.end());
        entries.insert(entries.end(), more.size(), entry);
        commands += entry->job()->command ? 1 : 0;
        room = commands < mostCommands ? room - 1 : 0;
    }
};

Dispatcher::Dispatcher(Link& link, JobBook& book, Runs& runs)
    : link_(link), book_(book), runs_(runs), series_(link.session, "claim"),
      duty_(link, [this] { return link_.phase.isJoined(); }, [this] { return dispatch(); }) {}

void Dispatcher::lookAtQueue(const QString& job, Instant when) {
    const EntryPtr entry = book_.find(job);
    if (entry && entry->labelsMatch() && !entry->isOutdated()) {
        if (when == Instant()) {
            wokenFor_ += job;
            when = std::min(lastWokenTakeAt_, link_.now()) + streamInterval;
        }
        queues_.insert(job, std::min(when, queues_.value(job, when)));
        if (link_.phase.mayClaim()) {
            duty_.runAt(link_.when(when));
        }
    }
}

void Dispatcher::freeStrayRuns() {
    mayHaveStrays_ = true;
    areStraysUnstarted_ = false;
    duty_.runSoon();
}

void Dispatcher::freeUnstartedRuns() {
    areStraysUnstarted_ = areStraysUnstarted_ || !mayHaveStrays_;
    mayHaveStrays_ = true;
    duty_.runSoon();
}

void Dispatcher::reconsider() {
    // A step under way sets the alarm as it ends.
    if (link_.phase.mayClaim() && !duty_.isBusy()) {
        setAlarm();
    }
}

int Dispatcher::freeSlots() const {
    return runs_.all().size() - runs_.going() < mostUnrecorded ? runs_.freeSlots() : 0;
}

void Dispatcher::slotFreed() {
    if (wasFull_) {
        reconsider();
    }
}

void Dispatcher::setAlarm() {
    wasFull_ = freeSlots() <= 0;
    if (const auto due = firingsDueAt()) {
        duty_.runAt(*due);
    }
    if (!queues_.isEmpty() && !wasFull_) {
        duty_.runAt(link_.when(*std::ranges::min_element(queues_)));
    }
}

std::optional<BootTime> Dispatcher::firingsDueAt() const {
    const std::optional<Instant> due = behind_.empty() ? book_.agenda().nextDue() : link_.now();
    if (!due) {
        return {};
    }
    return wasFull_ ? std::max(link_.when(*due), lastGrantAt_ + patienceForSlot) : link_.when(*due);
}

Task<> Dispatcher::dispatch() {
    while (link_.phase.isJoined()) {
        if (!unanswered_ && mayHaveStrays_) {
            co_await endStrayRuns();
        }
        const bool isResend = unanswered_.has_value();
        if (!isResend && link_.phase.mayClaim()) {
            unanswered_ = nextBatch();
        }
        if (!unanswered_) {
            break;
        }
        auto verdicts = co_await unanswered_->request.send(&link_.session, link_.options.minReplicas);
        if (verdicts.empty()) {
            // After a long outage, Redis may have granted the batch and dropped its reply since.
            mayHaveStrays_ = mayHaveStrays_ || isResend;
            link_.phase.claimsStopped();
            onDeclined();
        }
        apply(*std::exchange(unanswered_, std::nullopt), std::move(verdicts));
    }
    if (link_.phase.mayClaim()) {
        setAlarm();
    }
}

Task<> Dispatcher::endStrayRuns() {
    const auto stored = co_await link_.store.readHash(link_.store.keys().running(link_.session.holder()));
    std::vector<store::Memory> strays;
    for (const auto& [id, record] : stored) {
        if (!runs_.all().contains(QString::fromUtf8(id))) {
            strays.push_back({areStraysUnstarted_ ? "unstarted" : "ended", {}, id});
        }
    }
    co_await store::restore(&link_.session, std::move(strays));
    mayHaveStrays_ = areStraysUnstarted_ = false;
}

std::optional<Dispatcher::Batch> Dispatcher::nextBatch() {
    const Instant now = link_.now();
    isQueuesTurn_ = !isQueuesTurn_;
    std::optional<Batch> batch = isQueuesTurn_ ? queuesBatch(now) : firingsBatch(now);
    if (!batch) {
        batch = isQueuesTurn_ ? firingsBatch(now) : queuesBatch(now);
    }
    return batch;
}

std::optional<Dispatcher::Batch> Dispatcher::firingsBatch(Instant now) {
    const int slots = freeSlots();
    if (slots <= 0 && BootClock::now() < lastGrantAt_ + patienceForSlot) {
        return {};
    }
    const int most = std::min(mostClaims, int(link_.session.batchBytes() / bytesAClaim));
    Gathering batch{.room = slots > 0 ? std::min(slots, most) : most};
    if (!behind_.empty() && --batchesToTrickle_ <= 0) {
        batchesToTrickle_ = batchesForATrickle;
        gatherBehind(batch, leastBehind, now);
    }
    gatherTimely(batch, now);
    if (batch.claims.size() > mostClaims / 2 && now - batch.claims.back().cursor > pressingLateness) {
        pressedUntil_ = BootClock::now() + pressedFor;
    }
    gatherBehind(batch, isHardPressed() ? mostBehindWhenPressed : mostBehind, now);
    if (batch.claims.empty()) {
        return {};
    }
    return Batch{{series_, slots, std::move(batch.claims)}, std::move(batch.entries)};
}

void Dispatcher::gatherTimely(Gathering& batch, Instant now) {
    while (batch.room > 0) {
        const EntryPtr entry = book_.agenda().takeDue(now);
        if (!entry) {
            break;
        }
        if (const auto claim = onlyClaimFor(entry->job(), *entry->cursor(), now)) {
            batch.add(entry, {&*claim, 1});
        } else {
            entry->fellBehind();
            behind_.push_back(entry);
        }
    }
}

void Dispatcher::gatherBehind(Gathering& batch, int most, Instant now) {
    for (const int end = std::max(0, batch.room - most); batch.room > end && !behind_.empty();) {
        const EntryPtr entry = std::move(behind_.front());
        behind_.pop_front();
        if (entry->beginCatchUp(now)) {
            batch.add(entry, claimsFor(entry->job(), *entry->cursor(), now, entry->splitAt()));
        }
    }
}

std::optional<Dispatcher::Batch> Dispatcher::queuesBatch(Instant now) {
    std::vector<JobPtr> jobs;
    std::vector<EntryPtr> entries;
    const size_t room = std::clamp(freeSlots(), 0, mostCommands);
    for (auto queue = queues_.begin(); queue != queues_.end() && jobs.size() < room;) {
        if (queue.value() > now) {
            ++queue;
            continue;
        }
        if (const EntryPtr entry = book_.find(queue.key()); entry && entry->labelsMatch()) {
            jobs.push_back(entry->job());
            entries.push_back(entry);
        }
        queue = queues_.erase(queue);
    }
    if (jobs.empty()) {
        return {};
    }
    const bool hasCommand =
        std::ranges::any_of(jobs, [](const JobPtr& job) { return job->command.has_value(); });
    return Batch{{series_, std::min(freeSlots(), hasCommand ? mostCommands : mostClaims), jobs},
                 std::move(entries)};
}

void Dispatcher::apply(const Batch& batch, std::vector<store::Verdict> verdicts) {
    using Kind = store::Verdict::Kind;
    const std::vector<store::Claim>& claims = batch.request.claims();
    const Instant now = link_.now();
    for (size_t i = 0; i < verdicts.size(); ++i) {
        const EntryPtr& entry = batch.entries.at(i);
        store::Verdict& verdict = verdicts[i];
        for (store::Grant& grant : verdict.grants) {
            runs_.admit(entry, std::move(grant), batch.request.madeAt());
            lastGrantAt_ = batch.request.madeAt();
        }
        const bool wasWoken = claims.empty() && wokenFor_.remove(entry->job()->name);
        lastWokenTakeAt_ = wasWoken ? now : lastWokenTakeAt_;
        // Any other node has lost a race for the job's delayed runs, and need not enter the next.
        if (verdict.delayedAt && (entry->isPreferred() || wasWoken || !verdict.grants.empty())) {
            const bool isBacklog = *verdict.delayedAt <= now - streamInterval;
            lookAtQueue(entry->job()->name,
                        isBacklog ? now : std::max(*verdict.delayedAt, now + streamInterval));
        }
        if (verdict.kind == Kind::Done && !claims.empty()) {
            entry->cursorMoved(claims[i].next, now);
        } else if (verdict.kind == Kind::Done && verdict.time) {
            lookAtQueue(entry->job()->name, *verdict.time);
        } else if (verdict.kind == Kind::Moved) {
            entry->cursorMoved(verdict.time, now);
        } else if (verdict.kind == Kind::Split) {
            entry->mustSplitAt(verdict.time);
        } else if (verdict.kind == Kind::Outdated) {
            onOutdated(entry);
        } else if (verdict.kind == Kind::Broken) {
            entry->cursorUnreadable();
        }
    }
    for (size_t i = 0; i < batch.entries.size(); ++i) {
        batch.entries[i]->claimAnswered();
        if (claims.empty() && i >= verdicts.size()) {
            lookAtQueue(batch.entries[i]->job()->name, now);
        }
    }
}

} // namespace solocron::node
