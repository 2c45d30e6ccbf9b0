#pragma once

#include "faults/harness/stage.h"

namespace solocron::faults {

/// Triggers, pauses and resumes jobs until the faults are over, and notes what Redis confirmed.
void operate(Stage& stage, const QString& url);

} // namespace solocron::faults
