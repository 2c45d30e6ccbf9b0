#pragma once

#include "base/task.h"
#include "client/lock_status.h"

#include <QSet>

namespace solocron::client {

class Context;

Task<GroupStatus> readGroup(Context* context, QString name);

/// Those of the groups in which a run has a place or waits for one, sorted by name.
Task<std::vector<LockStatus>> readBusyGroups(Context* context, QSet<QString> names);

/// "1 of 2 taken; waiting: load".
QByteArray groupSummary(const GroupStatus& group);

/// "export on web-1 and load on web-2".
QString holdersText(const GroupStatus& group);

} // namespace solocron::client
