#pragma once

#include "run/runner.h"
#include "store/presence.h"

#include <set>

namespace solocron::node {

using Callbacks = QHash<QString, std::shared_ptr<const run::Callback>>;

/// One definition that the node holds, and what it knows of that job in Redis.
struct Entry {
    enum class Standing { Unoffered, InForce, Outdated, Dropped };

    JobPtr job;
    std::shared_ptr<const run::Callback> callback;
    bool labelsMatch = true;
    Standing standing = Standing::Unoffered;
    /// Something has changed since its offer was sent, so the reply settles nothing.
    bool isOfferStale = false;
    QByteArray rank;

    /// Where the cursor was last seen. A claim corrects it.
    store::Cursor cursor;
    /// The furthest that the cursor is known to have come: what the node puts back if Redis forgets.
    std::optional<store::Cursor> reached;
    /// Firings from this time on need a claim of their own.
    std::optional<Instant> splitAt;

    /// This node claims the job on time.
    bool isPreferred = false;
    /// Nobody claimed it on time, so this node steps in.
    bool isOverdue = false;
    /// Where the cursor was then, whichever definition was in force.
    Instant overdueAt;
    /// The dispatcher has it in line to catch up.
    bool isBehind = false;
    /// Runs that have ended here, but still hold their leases. A claim would mistake them for overlap.
    int unreported = 0;
    /// Its place on the agenda.
    std::optional<Instant> planned;

    bool isClaimable() const { return standing == Standing::InForce && labelsMatch; }
    /// Whether this node is to claim the firing at `cursor`.
    bool isOurs() const { return isClaimable() && (isPreferred || isOverdue) && cursor; }
    void reach(store::Cursor seen);
};

using EntryPtr = std::shared_ptr<Entry>;

/// The node's jobs, and the agenda of those that it is to claim.
class JobBook {
public:
    /// Something was put on the agenda ahead of all else.
    std::function<void()> onEarlier;

    /// Unchanged definitions keep their entries.
    void replace(const std::vector<JobPtr>& jobs, const Callbacks& callbacks, const TextMap& labels);

    const QHash<QString, EntryPtr>& entries() const { return entries_; }
    EntryPtr find(const QString& name) const { return entries_.value(name); }
    store::JobTable table() const;
    const QString& fingerprint() const { return fingerprint_; }

    /// Puts the entry where it belongs on the agenda, or takes it off. Call it after changing one.
    void plan(const EntryPtr& entry);
    std::optional<Instant> nextDue() const;
    /// Takes the first entry off the agenda.
    EntryPtr takeNext();

private:
    QHash<QString, EntryPtr> entries_;
    QString fingerprint_;
    std::set<std::pair<Instant, EntryPtr>> agenda_;
};

/// The same in every process and version, unlike qHash.
quint64 stableHash(const QString& text);
quint64 combineHashes(quint64 first, quint64 second);

QString fingerprintOf(const store::JobTable& table);

} // namespace solocron::node
