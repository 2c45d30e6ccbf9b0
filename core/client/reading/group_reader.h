#pragma once

#include "base/task.h"
#include "client/lock_status.h"

#include <QSet>

namespace solocron::client {

class Context;

/// Those of the groups in which a run has a place or waits for one, sorted by name.
Task<std::vector<LockStatus>> readBusyGroups(Context* context, QSet<QString> names);

/// "1 of 2 taken; waiting: load".
QByteArray groupSummary(const GroupStatus& group);

/// Those of the runs that have places, each once.
QStringList holdingJobs(const GroupStatus& group);
QStringList holdingNodes(const GroupStatus& group);

} // namespace solocron::client
