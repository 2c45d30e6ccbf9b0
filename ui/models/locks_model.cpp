#include "ui/models/locks_model.h"

#include "client/diagnosis/wording.h"
#include "client/reading/group_reader.h"
#include "ui/models/words.h"

namespace solocron::ui {
namespace {

using client::LockKind;
using client::LockStatus;

Cell groupCell(const client::GroupStatus& group, int column) {
    switch (column) {
    case LocksModel::KeyColumn:
        return {.text = oneLine(group.name),
                .detail = QString("Group · %1 of %2 taken").arg(group.holders.size()).arg(group.limit),
                .look = {Glyph::Lock, Tone::Busy},
                .strong = true};
    case LocksModel::HolderColumn:
        return {oneLine(holdingJobs(group).join(", ")), oneLine(holdingNodes(group).join(", "))};
    case LocksModel::ValueColumn:
        return {group.waiting.isEmpty() ? "No job waits"
                                        : client::counted(group.waiting.size(), "job") + " waiting",
                oneLine(client::listed(group.waiting))};
    default:
        return {};
    }
}

Cell lockKeyCell(const LockStatus& lock) {
    static constexpr std::array kinds{"Lease", "Named lock", "ShedLock", "Redisson", "Plain key"};
    const QString key = QString::fromUtf8(lock.key.left(2000));
    const bool lease = lock.kind == LockKind::Lease;
    return {.text = oneLine(lease ? key.section("}:", 1) : key),
            .detail = dotted({kinds[size_t(lock.kind)], QString("db %1").arg(lock.db),
                              lease ? QString() : oneLine(lock.job)}),
            .look = {Glyph::Lock, isOurs(lock) ? Tone::Busy : Tone::Muted},
            .strong = true};
}

Cell lockHolderCell(const LockStatus& lock, Instant now) {
    const QString since = lock.takenAt ? "for " + tickingText(now - *lock.takenAt) : QString();
    const QString holder = lock.holder.isEmpty() ? "Another program" : oneLine(lock.holder);
    if (!lock.holderAlive) {
        return {holder, dotted({"liveness unknown", since}), {Glyph::Question, Tone::Muted}};
    }
    return *lock.holderAlive ? Cell{holder, dotted({"alive", since}), {Glyph::Check, Tone::Good}}
                             : Cell{holder, dotted({"not alive", since}), {Glyph::Alert, Tone::Bad}, true};
}

Cell ttlCell(const LockStatus& lock, Instant now) {
    if (!lock.ttl) {
        return {"Never expires", "a crash leaves it for ever", {Glyph::Alert, Tone::Bad}, true, true};
    }
    const Duration left = std::clamp(lock.readAt + *lock.ttl - now, 0ms, std::max(0ms, *lock.ttl));
    const double share =
        double(left.count()) / double(std::max(1ms, lock.length.value_or(*lock.ttl)).count());
    const QString text = tickingText(std::chrono::ceil<std::chrono::seconds>(left));
    return {.text = text, .look = {Glyph::None, share < 0.25 ? Tone::Warning : Tone::Busy}, .bar = share};
}

} // namespace

bool isOurs(const LockStatus& lock) {
    return lock.kind == LockKind::Lease || lock.kind == LockKind::Lock;
}

LocksModel::LocksModel(const Clock& clock)
    : RowModel({{"Key", 290}, {"Holder", 190}, {"Value", 280}, {"Fencing token", 160}, {"Time to live", 230}},
               clock) {}

void LocksModel::setLocks(std::vector<LockStatus> locks) {
    for (LockStatus& lock : locks) {
        const LockStatus* before = find(keyOf(lock));
        const bool same = before != nullptr && before->value == lock.value;
        lock.length = std::max({lock.length, lock.ttl, same ? before->length : std::nullopt});
    }
    replace(std::move(locks));
}

QString LocksModel::keyOf(const LockStatus& lock) const {
    return QString::fromLatin1(lock.key) + ' ' + QString::number(lock.db);
}

Cell LocksModel::cell(const LockStatus& lock, int column) const {
    if (lock.group) {
        return groupCell(*lock.group, column);
    }
    switch (column) {
    case KeyColumn:
        return lockKeyCell(lock);
    case HolderColumn:
        return lockHolderCell(lock, now());
    case ValueColumn:
        return {oneLine(QString::fromUtf8(lock.value)), {}, {Glyph::None, Tone::Muted}, true};
    case TokenColumn:
        return {lock.fencingToken ? QString::number(*lock.fencingToken) : QString()};
    default:
        return ttlCell(lock, now());
    }
}

SortKey LocksModel::sortKey(const LockStatus& lock, int column) const {
    switch (column) {
    case KeyColumn:
        // Leases come and go, and would push the steadier rows about if they were above them.
        return {lock.kind == LockKind::Lease ? 1 : 0, QString::fromLatin1(lock.key)};
    case TtlColumn:
        return {lock.ttl ? epochMs(lock.readAt + *lock.ttl) / 1000 : std::numeric_limits<qint64>::max()};
    default:
        return RowModel::sortKey(lock, column);
    }
}

QString LocksModel::searchText(const LockStatus& lock) const {
    return dotted(
        {QString::fromUtf8(lock.key), lock.holder, lock.job, QString::fromUtf8(lock.value),
         lock.group ? (holdingJobs(*lock.group) + holdingNodes(*lock.group)).join(' ') : QString()});
}

} // namespace solocron::ui
