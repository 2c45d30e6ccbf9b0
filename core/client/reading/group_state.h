#pragma once

#include "client/group_status.h"
#include "store/store.h"

namespace solocron::client {

/// The store must outlive the call.
Task<GroupStatus> readGroup(store::Store* store, QString name);

} // namespace solocron::client
