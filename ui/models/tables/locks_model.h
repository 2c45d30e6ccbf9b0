#pragma once

#include "client/lock_status.h"
#include "ui/models/summary/tenure.h"
#include "ui/models/tables/table_model.h"

#include <QSet>

namespace solocron::ui {

class JobIndex;
class JobsModel;
class NodesModel;

/// Whether Solocron wrote the key.
bool isOurs(const client::LockStatus& lock);
/// The running runs that have the lock, or a place in the group.
std::vector<Run> runsHolding(const client::LockStatus& lock, const JobsModel& jobs);

struct LockRow : client::LockStatus {
    /// Nobody has it now, so it has no value and no holder.
    bool isFree = false;
    /// The holders that were seen and that no record tells of, oldest first.
    std::vector<Tenure> seen;
};

/// The keys that are held, the locks and groups that jobs name, and other keys that were held lately.
class LocksModel : public RowModel<LockRow> {
public:
    enum { KeyColumn, HolderColumn, ValueColumn, TokenColumn, TtlColumn, HistoryColumn };

    LocksModel(const Clock& clock, const JobsModel& jobs, const NodesModel& nodes, const JobIndex& index);

    /// All that are held now. Where a key's full TTL is unknown, its bar is measured against the longest
    /// seen.
    void setLocks(const std::vector<client::LockStatus>& locks);
    /// After a pattern was dropped: a key that is no longer watched is not known to be free.
    void forgetForeignKeys();
    void clear();
    qsizetype heldCount() const { return held_.size(); }

    /// The jobs whose runs take this lock.
    QStringList jobsUsing(const LockRow& lock) const;
    /// Who held it in the last minutes, oldest first. `runs` are those of jobsUsing(), and maybe others.
    std::vector<Tenure> tenuresOf(const LockRow& lock, const std::vector<const Run*>& runs) const;
    /// The jobs with a run that waits for it, in turn if it is a group.
    QStringList waitingFor(const LockRow& lock) const;

    QString keyOf(const LockRow& lock) const override;
    QString rowName(const LockRow& lock) const override {
        return lock.group ? lock.group->name : QString::fromUtf8(lock.key);
    }

private:
    Cell cell(const LockRow& lock, int column) const override;
    SortKey sortKey(const LockRow& lock, int column) const override;
    QString searchText(const LockRow& lock) const override;

    LockRow heldRow(const client::LockStatus& lock) const;
    LockRow freedRow(const LockRow& lock) const;
    void followDefinitions(std::vector<LockRow>& changed, QStringList& removed);
    Cell holderCell(const LockRow& lock) const;

    const JobsModel& jobs_;
    const NodesModel& nodes_;
    const JobIndex& index_;
    QSet<QString> held_;
    /// The free keys that no job names, and since when each has been free.
    QHash<QString, Instant> lingering_;
    /// Other programs' keys that vanish before this may only have ceased to be watched.
    Instant foreignLingerFrom_;
    int definitionRevision_ = -1;
};

} // namespace solocron::ui
