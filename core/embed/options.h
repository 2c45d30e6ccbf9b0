#pragma once

#include "node/options.h"

#include <solocron/node.h>

namespace solocron::embed {

// Both throw InputError, naming the option.

node::Options checkedOptions(const NodeOptions& given);
LockSpec checkedLock(const LockOptions& given);

} // namespace solocron::embed
