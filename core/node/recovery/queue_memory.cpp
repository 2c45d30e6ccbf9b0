#include "node/recovery/queue_memory.h"

#include "base/log.h"
#include "store/reading/delayed_runs.h"

namespace solocron::node {
namespace {

constexpr qsizetype mostRemembered = 100'000;
constexpr qsizetype mostDelayedRemembered = 1000;

/// A little under the time between heartbeats, which ask for the reads.
constexpr Duration readInterval = 900ms;
constexpr auto restForEachRun = 500us;

/// Ids have one length, so this is the order in which they were queued.
bool isQueuedLater(const store::QueuedRun& first, const store::QueuedRun& second) {
    return first.id > second.id;
}

} // namespace

QueueMemory::QueueMemory(Link& link)
    : link_(link), read_(
                       link, [this] { return mayRead(); }, [this] { return read(); }),
      putBack_(
          link, [this] { return link_.phase.isJoined() && !link_.phase.isRecovering(); },
          [this] { return putBack(); }) {
    link_.phase.onChange([this](Phase, Phase to) {
        if (to == Phase::Rejoining) {
            setAside();
        }
    });
}

void QueueMemory::remember(const store::QueuedRun& run) {
    if (runs_.size() < mostRemembered || runs_.contains(run.id)) {
        runs_.insert(run.id, run);
    }
}

void QueueMemory::observe(const store::Beat& beat) {
    if (!mayRead()) {
        return;
    }
    const bool hasCancelled = std::exchange(cancelsVersion_, beat.cancelsVersion) != beat.cancelsVersion;
    latestDelayedVersion_ = beat.delayedVersion;
    if (!beat.hasQueuedRuns && delayedVersion_ == latestDelayedVersion_) {
        forgetOlderThan(beat.at);
    } else if (hasCancelled || (BootClock::now() >= nextReadAt_ && !read_.isBusy())) {
        read_.runSoon();
    }
}

/// What is queued from now on is not to be put back, since Redis has it.
void QueueMemory::setAside() {
    ++losses_;
    std::ranges::copy(std::exchange(runs_, {}), std::back_inserter(toPutBack_));
    for (store::QueuedRun& run : std::exchange(delayed_, {})) {
        run.seenAt = completeAt_.value_or(Instant());
        toPutBack_.push_back(std::move(run));
    }
    delayedVersion_.clear();
    std::ranges::sort(toPutBack_, isQueuedLater);
    putBack_.runSoon();
}

void QueueMemory::forgetOlderThan(Instant time) {
    runs_.removeIf([time](const decltype(runs_)::iterator& run) { return run->seenAt < time; });
    completeAt_ = std::max(time, completeAt_.value_or(time));
}

Task<std::vector<store::QueuedRun>> QueueMemory::readDelayed() {
    const QStringList everyJob;
    auto reading = store::inBulk(store::readDelayedRuns(&link_.bulkStore.redis(), &link_.store.keys(),
                                                        everyJob, Instant::max(), mostDelayedRemembered));
    const std::vector<store::DelayedRun> delayed = co_await reading;
    std::vector<store::QueuedRun> runs;
    runs.reserve(delayed.size());
    for (const store::DelayedRun& run : delayed) {
        runs.push_back({run.id, run.job.toUtf8(), run.record, {}});
    }
    co_return runs;
}

/// A delayed run moves on to the queue, so reading in that order misses none.
Task<> QueueMemory::read() {
    const BootTime began = BootClock::now();
    const Instant at = link_.now();
    const int losses = losses_;
    const QByteArray version = latestDelayedVersion_;
    std::optional<std::vector<store::QueuedRun>> delayed;
    if (version != delayedVersion_) {
        delayed = co_await readDelayed();
    }
    auto reading =
        store::inBulk(store::readQueues(&link_.bulkStore.redis(), &link_.store.keys(), at, mostRemembered));
    const std::vector<store::QueuedRun> runs = co_await reading;
    co_await store::confirmEpoch(&link_.session);
    // A later heartbeat may have found the queues empty.
    if (losses == losses_ && at >= completeAt_) {
        forgetOlderThan(at);
        std::ranges::for_each(runs, std::bind_front(&QueueMemory::remember, this));
        if (delayed) {
            delayed_ = std::move(*delayed);
            delayedVersion_ = version;
        }
    }
    nextReadAt_ = began + std::max<BootClock::duration>(readInterval, std::ssize(runs) * restForEachRun);
}

Task<> QueueMemory::putBack() {
    constexpr std::ptrdiff_t bytesARun = 256;
    qint64 queued = 0;
    qint64 lost = 0;
    while (hasRunsToPutBack()) {
        const int losses = losses_;
        const std::ptrdiff_t batchSize =
            std::min<std::ptrdiff_t>(200, link_.session.batchBytes() / bytesARun);
        const std::vector batch(toPutBack_.rbegin(),
                                toPutBack_.rbegin() + std::min(batchSize, std::ssize(toPutBack_)));
        const std::vector<store::Requeued> outcomes = co_await store::requeue(&link_.session, batch);
        if (outcomes.empty() || losses != losses_) {
            putBack_.runAt(BootClock::now() + 100ms);
            break;
        }
        toPutBack_.resize(toPutBack_.size() - outcomes.size());
        queued += std::ranges::count(outcomes, store::Requeued::Queued);
        lost += std::ranges::count(outcomes, store::Requeued::Lost);
    }
    if (queued > 0) {
        log::info("put back queued runs that Redis forgot", {{"count", QString::number(queued)}});
    }
    if (lost > 0) {
        log::warning(
            "queued runs that Redis forgot are recorded as lost: they are put back only once no node "
            "of release 0.1 is left",
            {{"count", QString::number(lost)}});
    }
}

} // namespace solocron::node
