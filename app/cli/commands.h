#pragma once

#include "cli/options.h"

/// Each of these adds its subcommands with addCommand(), and lives in a file of its own.
namespace solocron::cli {

void addNodeCommand(CLI::App& app);

} // namespace solocron::cli
