#pragma once

#include "client/lock_status.h"
#include "ui/models/table_model.h"

namespace solocron::ui {

/// Whether Solocron wrote the key.
bool isOurs(const client::LockStatus& lock);

class LocksModel : public RowModel<client::LockStatus> {
public:
    enum { KeyColumn, HolderColumn, ValueColumn, TokenColumn, TtlColumn };

    explicit LocksModel(const Clock& clock);

    /// Where a key's full TTL is unknown, its bar is measured against the longest seen.
    void setLocks(std::vector<client::LockStatus> locks);

    QString keyOf(const client::LockStatus& lock) const override;

private:
    Cell cell(const client::LockStatus& lock, int column) const override;
    SortKey sortKey(const client::LockStatus& lock, int column) const override;
    QString searchText(const client::LockStatus& lock) const override;
};

} // namespace solocron::ui
