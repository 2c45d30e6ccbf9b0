#pragma once

#include "core/store/rig.h"

/// Scenarios in which a group's places and line change, and with them the cursor of a @delay job.
namespace solocron::test {

void takeAPlace(Rig& rig);
void freeAPlace(Rig& rig);
void joinAGroup(Rig& rig);

} // namespace solocron::test
