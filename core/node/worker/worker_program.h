#pragma once

#include "node/options.h"

#include <functional>

namespace solocron::node {

/// Reads a hello's `arguments`. Throws InputError.
using OptionsReader = std::function<Options(const QStringList& arguments)>;

/// Is an application's node, on these descriptors, until that has stopped. False if it has sent `refused`.
/// Throws Error if a descriptor is not open.
bool serveApplication(int input, int output, const OptionsReader& readOptions);

} // namespace solocron::node
