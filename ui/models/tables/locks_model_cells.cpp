#include "client/diagnosis/wording.h"
#include "client/reading/group_reader.h"
#include "ui/models/tables/jobs_model.h"
#include "ui/models/tables/locks_model.h"
#include "ui/models/tables/nodes_model.h"
#include "ui/models/text/words.h"

namespace solocron::ui {
namespace {

using client::LockKind;

Cell lockKeyCell(const LockRow& lock) {
    static constexpr std::array kinds{"Lease", "Named lock", "ShedLock", "Redisson", "Plain key"};
    const Look look = lock.isFree ? Look{Glyph::Unlock, Tone::Muted}
                                  : Look{Glyph::Lock, isOurs(lock) || lock.group ? Tone::Busy : Tone::Muted};
    if (lock.group) {
        return {.text = oneLine(lock.group->name),
                .detail =
                    QString("Group · %1 of %2 taken").arg(lock.group->holders.size()).arg(lock.group->limit),
                .look = look,
                .strong = true};
    }
    const QString key = QString::fromUtf8(lock.key.left(2000));
    const bool isLease = lock.kind == LockKind::Lease;
    return {.text = oneLine(isLease ? key.section("}:lease:", 1) : key),
            .detail = dotted({kinds[size_t(lock.kind)], isLease ? QString() : QString("db %1").arg(lock.db)}),
            .look = look,
            .strong = true};
}

Duration timeLeftOf(const LockRow& lock, Instant now) {
    return std::clamp(lock.readAt + *lock.ttl - now, 0ms, std::max(0ms, *lock.ttl));
}

QString timeLeftText(const LockRow& lock, Instant now) {
    return tickingText(std::chrono::ceil<std::chrono::seconds>(timeLeftOf(lock, now)));
}

Cell ttlCell(const LockRow& lock, Instant now) {
    if (lock.isFree || lock.group) {
        return {};
    }
    if (!lock.ttl) {
        return {"Never expires", "even in a crash", {Glyph::Alert, Tone::Bad}, true, true};
    }
    const double share = double(timeLeftOf(lock, now).count()) /
                         double(std::max(1ms, lock.length.value_or(*lock.ttl)).count());
    return {.text = timeLeftText(lock, now),
            .look = {Glyph::None, share < 0.25 ? Tone::Warning : Tone::Busy},
            .bar = share};
}

/// Empty unless the node is silent.
QString silenceText(const client::NodeStatus* node, Instant now) {
    const bool isSilent = node != nullptr && node->state == client::NodeState::Silent;
    return isSilent ? "silent for " + tickingText(now - node->seenAt) : QString();
}

Cell groupHolderCell(const client::GroupStatus& group, const NodesModel& nodes, Instant now) {
    if (group.holders.empty()) {
        return {"Free", {}, {Glyph::None, Tone::Muted}, true};
    }
    const QString names =
        dotted({oneLine(holdingNodes(group).join(", ")), oneLine(holdingJobs(group).join(", "))});
    for (const client::GroupStatus::Holder& holder : group.holders) {
        if (const QString silence = silenceText(nodes.find(holder.node), now); !silence.isEmpty()) {
            return {names,
                    oneLine(holder.node) + ' ' + silence + " · frees with the run's lease",
                    {Glyph::Alert, Tone::Bad},
                    true};
        }
    }
    const client::GroupStatus::Holder& oldest = group.holders.front();
    const QString runs =
        group.holders.size() == 1 ? "run " + oldest.runId : countText(std::ssize(group.holders), "run");
    return {names, dotted({"for " + tickingText(now - oldest.since), runs}), {Glyph::Check, Tone::Good}};
}

} // namespace

Cell LocksModel::holderCell(const LockRow& lock) const {
    if (lock.group || lock.isFree) {
        return groupHolderCell(lock.group.value_or(client::GroupStatus()), nodes_, now());
    }
    const QString since = lock.takenAt ? "for " + tickingText(now() - *lock.takenAt) : QString();
    const bool namesJob = lock.kind == LockKind::Lock;
    const QString holder = dotted({lock.holder.isEmpty() ? "Another program" : oneLine(lock.holder),
                                   namesJob ? oneLine(lock.job) : QString()});
    if (!lock.holderAlive) {
        return {holder, dotted({since, "liveness unknown"}), {Glyph::Question, Tone::Muted}};
    }
    if (!*lock.holderAlive) {
        const QString silence = silenceText(nodes_.find(lock.holder), now());
        return {holder,
                dotted({silence.isEmpty() ? "its process is gone" : silence,
                        lock.ttl ? "frees itself in " + timeLeftText(lock, now()) : "never frees itself"}),
                {Glyph::Alert, Tone::Bad},
                true};
    }
    const std::vector<Run> runs = runsHolding(lock, jobs_);
    const QString id = runs.empty() ? lock.runId : runs.front().id;
    return {holder,
            dotted({since, id.isEmpty() ? "its run has ended" : "run " + oneLine(id)}),
            {Glyph::Check, Tone::Good}};
}

Cell LocksModel::cell(const LockRow& lock, int column) const {
    switch (column) {
    case KeyColumn:
        return lockKeyCell(lock);
    case HolderColumn:
        return holderCell(lock);
    case ValueColumn:
        return {oneLine(QString::fromUtf8(lock.value)), {}, {Glyph::None, Tone::Muted}, true};
    case TokenColumn:
        return {lock.fencingToken ? QString::number(*lock.fencingToken) : QString()};
    case TtlColumn:
        return ttlCell(lock, now());
    default:
        const QStringList waiting = waitingFor(lock);
        return {waiting.isEmpty() ? QString() : "Waiting: " + oneLine(client::listed(waiting)),
                {},
                {Glyph::None, Tone::Warning},
                true};
    }
}

SortKey LocksModel::sortKey(const LockRow& lock, int column) const {
    switch (column) {
    case KeyColumn:
        // Leases come and go, and would push the steadier rows about if they were above them.
        return {lock.kind == LockKind::Lease ? 1 : 0,
                lock.group ? lock.group->name : QString::fromLatin1(lock.key)};
    case TtlColumn:
        return {lock.ttl ? epochMs(lock.readAt + *lock.ttl) / 1000 : std::numeric_limits<qint64>::max()};
    default:
        return RowModel::sortKey(lock, column);
    }
}

QString LocksModel::searchText(const LockRow& lock) const {
    return dotted({QString::fromUtf8(lock.key), lock.holder, jobsUsing(lock).join(' '),
                   QString::fromUtf8(lock.value),
                   lock.group ? lock.group->name + ' ' + holdingNodes(*lock.group).join(' ') : QString()});
}

} // namespace solocron::ui
