#pragma once

#include "node/dispatch/agenda.h"
#include "run/runner.h"
#include "store/session/presence.h"

namespace solocron::node {

using CallbackPtr = std::shared_ptr<const run::Callback>;

/// One definition that the node holds, and what the node knows of that job in Redis. It keeps its own place
/// on the agenda, which must outlive it. Each group of events below comes from the one class that it names.
class Entry : public std::enable_shared_from_this<Entry> {
public:
    Entry(Agenda& agenda, JobPtr job, CallbackPtr callback, bool labelsMatch);
    ~Entry();
    Q_DISABLE_COPY_MOVE(Entry)

    const JobPtr& job() const { return job_; }
    const CallbackPtr& callback() const { return callback_; }
    bool labelsMatch() const { return labelsMatch_; }
    BootTime madeAt() const { return madeAt_; }
    /// Its place among jobs that are due together. Older entries go first, so a flood of new jobs cannot
    /// crowd them out. Offers keep the same order, so claims walk Redis's memory as it was laid out.
    quint64 turn() const { return turn_; }
    /// Redis has yet to say whether this definition is in force.
    bool needsOffer() const { return standing_ == Standing::Unoffered; }
    bool isInForce() const { return standing_ == Standing::InForce; }
    bool isOutdated() const { return standing_ == Standing::Outdated; }
    bool isClaimable() const { return isInForce() && labelsMatch_; }
    bool isPreferred() const { return isPreferred_; }
    /// Where the cursor was last seen. A claim corrects it.
    const store::Cursor& cursor() const { return cursor_; }
    /// Firings from this time on need a claim of their own.
    std::optional<Instant> splitAt() const { return splitAt_; }
    /// Firings that a change of the time zone's rules has put before the cursor, and that need a record.
    const std::optional<Stretch>& overtaken() const { return overtaken_; }

    // JobBook: the definition.

    /// The same digest may still mean another job, in the folder that its relative paths start from.
    void reloaded(JobPtr job, CallbackPtr callback);
    /// Takes its turn, and what is known of the cursor if the schedule is the same. Call it before any offer.
    void replaces(const Entry& older);
    /// The node no longer has this definition.
    void dropped();

    // Publisher: whether the definition is in force.

    /// Redis's last answer may no longer hold. True if that calls for a new offer. Otherwise one is
    /// already waiting or under way, and the latter becomes stale.
    [[nodiscard]] bool doubtStanding();
    /// While the node is restoring, the offer also says how far the cursor had come.
    store::Offer beginOffer(bool isRestoring);
    void offerAnswered(const store::OfferReply& reply, Instant now);
    /// Something has changed since the offer was sent, so its answer settles nothing.
    bool isOfferStale() const { return isOfferStale_; }

    // Placement and OverdueScan: whether this node is the one to claim.

    void setPreferred(bool isPreferred);
    /// Nobody claimed the firing at `cursor` in time, so this node steps in.
    void foundOverdue(Instant cursor);
    void noLongerOverdue();
    /// Works out the cursor to put back. Every job that is not overdue had been claimed up to `scannedUntil`.
    void redisForgot(std::optional<Instant> scannedUntil);

    // Dispatcher: claims.

    /// More than one firing is due, so it stays off the agenda while it waits for its turn to catch up.
    void fellBehind();
    /// Its turn has come. True if there is still something to claim; otherwise it is back on the agenda.
    [[nodiscard]] bool beginCatchUp(Instant now);
    void cursorMoved(store::Cursor cursor, Instant now);
    /// Redis cannot read the job's data. The job comes back as overdue, within a minute.
    void cursorUnreadable();
    void mustSplitAt(std::optional<Instant> time) { splitAt_ = time; }
    /// Redis has answered the batch that it was in, with or without a verdict on it.
    void claimAnswered() { updateAgenda(); }

    // Reporter: runs that have ended here but still hold their leases, which a claim would take for overlap.

    void runEnded(Instant at);
    void runRecorded();

private:
    friend class Agenda;
    enum class Standing { Unoffered, InForce, Outdated, Dropped };

    bool isOursToClaim() const { return isClaimable() && (isPreferred_ || isOverdue_) && cursor_; }
    bool hasUnrecordedRuns() const { return unrecordedRuns_ > 0; }
    void sawCursor(store::Cursor cursor);
    void raiseFurthestCursor(store::Cursor cursor);
    void updateAgenda();

    Agenda& agenda_;
    quint64 turn_ = ++agenda_.lastTurn_;
    /// Only the agenda changes it.
    std::optional<Instant> placedAt_;

    JobPtr job_;
    CallbackPtr callback_;
    const bool labelsMatch_;
    const BootTime madeAt_ = BootClock::now();

    Standing standing_ = Standing::Unoffered;
    bool isOfferStale_ = false;
    QByteArray rank_;

    store::Cursor cursor_;
    /// The furthest that the cursor is known to have come: what the node puts back if Redis forgets.
    std::optional<store::Cursor> furthestCursor_;
    std::optional<Instant> splitAt_;
    std::optional<Stretch> overtaken_;

    bool isPreferred_ = false;
    bool isOverdue_ = false;
    /// Where the cursor was when it was found overdue, whichever definition was in force.
    Instant overdueAt_;
    bool isBehind_ = false;
    int unrecordedRuns_ = 0;
};

using EntryPtr = std::shared_ptr<Entry>;

} // namespace solocron::node
