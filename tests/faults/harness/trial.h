#pragma once

#include "faults/harness/checker.h"
#include "faults/harness/plan.h"

namespace solocron::faults {

/// Runs real nodes and Redis through the plan's faults, lets them settle, stops them and checks what
/// happened. All evidence is left in `folder`, which must exist and be empty.
Findings runTrial(const Plan& plan, const QString& folder);

} // namespace solocron::faults
