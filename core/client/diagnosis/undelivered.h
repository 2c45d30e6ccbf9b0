#pragma once

#include "client/status.h"
#include "store/reading/queries.h"

namespace solocron::client {

/// One item for each target that has not got an alert. The queries must outlive the call.
Task<std::vector<StatusItem>> undeliveredAlertItems(store::Queries* queries);

} // namespace solocron::client
