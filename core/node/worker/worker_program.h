#pragma once

#include "node/options.h"

#include <functional>

namespace solocron::node {

/// Reads a hello's `arguments`. Throws InputError.
using OptionsReader = std::function<Options(const QStringList& arguments)>;

/// Is an application's node, on these descriptors, until that has stopped. Gives the exit status.
/// Throws Error if a descriptor is not open.
int serveApplication(int input, int output, const OptionsReader& readOptions);

} // namespace solocron::node
