#pragma once

#include "core/store/rig.h"

/// The scenarios of runs with parameters, a time or a key.
namespace solocron::test {

void demandOfEveryKind(Rig& rig);
void cancelADelayedRunByKey(Rig& rig);
void takeDelayedRuns(Rig& rig);
void rerunAPart(Rig& rig);

} // namespace solocron::test
