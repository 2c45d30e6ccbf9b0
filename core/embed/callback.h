#pragma once

#include "run/runner.h"

#include <solocron/node.h>

namespace solocron::embed {

/// The program's callable as the runner takes it.
std::shared_ptr<const run::Callback> callbackFor(const Node* owner, const Job& job, Node::Callable callable);

/// Whether this thread is one that runs the node's callables.
bool isWorkerOf(const Node* node);

} // namespace solocron::embed
