#pragma once

#include "node/duty.h"
#include "node/holding/runs.h"

#include <QSet>

#include <deque>

namespace solocron::node {

/// Claims what is due, from the agenda and from the stored queue, one batch at a time.
class Dispatcher {
public:
    Dispatcher(Link& link, JobBook& book, Runs& runs);

    /// Redis has another definition of the job in force.
    std::function<void(const EntryPtr&)> onOutdated;
    /// Redis granted nothing, and the next heartbeat will show why.
    std::function<void()> onDeclined;

    /// Call it when the agenda, the free slots or the right to claim has changed.
    void reconsider();
    /// The same for a run's end, which matters only to a node that was full.
    void slotFreed();
    /// With no time, Redis has woken this node for the job.
    void lookAtQueue(const QString& job, Instant when);
    /// Redis may show runs as this node's that it does not hold.
    void freeStrayRuns();
    /// The same, for those that an earlier process of this holder claimed and never started.
    void freeUnstartedRuns();
    /// No claim's fate is unknown, and no stray run is left.
    bool isSettled() const { return !unanswered_ && !mayHaveStrays_; }
    /// It has lately had more timely claims than Redis could take at once, so other work should yield.
    bool isHardPressed() const { return BootClock::now() < pressedUntil_; }

private:
    struct Batch {
        store::ClaimRequest request;
        /// One for each of the request's rows.
        std::vector<EntryPtr> entries;
    };

    struct Gathering;

    int freeSlots() const;
    void setAlarm();
    Task<> dispatch();
    Task<> endStrayRuns();
    std::optional<Batch> nextBatch();
    std::optional<Batch> firingsBatch(Instant now);
    void gatherTimely(Gathering& batch, Instant now);
    void gatherBehind(Gathering& batch, int most, Instant now);
    std::optional<Batch> queuesBatch(Instant now);
    std::optional<BootTime> firingsDueAt() const;
    void apply(const Batch& batch, std::vector<store::Verdict> verdicts);

    Link& link_;
    JobBook& book_;
    Runs& runs_;
    store::RequestSeries series_;
    std::optional<Batch> unanswered_;
    /// Jobs with more than one firing due, which are off the agenda until their turn.
    std::deque<EntryPtr> behind_;
    int batchesToTrickle_ = 0;
    BootTime pressedUntil_;
    QHash<QString, Instant> queues_;
    QSet<QString> wokenFor_;
    Instant lastWokenTakeAt_;
    bool isQueuesTurn_ = false;
    /// When the alarm was last set.
    bool wasFull_ = false;
    bool mayHaveStrays_ = false;
    bool areStraysUnstarted_ = false;
    BootTime lastGrantAt_;
    Duty duty_;
};

} // namespace solocron::node
