#pragma once

#include "cli/shared/console_command.h"

namespace solocron::cli {

/// How a command that queues a firing goes on.
struct AfterQueueing {
    bool wait = false;
    bool json = false;
};

/// Adds --wait and --json.
void addAfterQueueingOptions(CLI::App& command, AfterQueueing& target);

/// Prints the parts or, with `wait`, their output and how each ends. Throws Exit unless all are queued or
/// running or, with `wait`, have succeeded. JSON takes the place of the output, and has the last attempt at
/// each part.
void followParts(Console& console, const std::vector<Run>& parts, AfterQueueing how);

} // namespace solocron::cli
