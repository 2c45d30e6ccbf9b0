#pragma once

#include "cli/shared/options.h"
#include "client/console.h"

namespace solocron::cli {

using client::Console;

/// Gives the command the connection options, and has it run `action` on that namespace.
void runWithConsole(CLI::App& command, std::function<void(Console&)> action);

/// The same, but a namespace that no node has joined is an error: it is more likely a slip than empty.
void runWithData(CLI::App& command, std::function<void(Console&)> action);

/// Calls `step` every `interval` until it returns true. It sits out a minute of Redis being unreachable.
void pollUntil(Duration interval, const std::function<bool()>& step);

/// pollUntil, for an end that Redis must remember. Throws Error if Redis loses its data meanwhile.
void awaitInRedis(Console& console, Duration interval, const std::function<bool()>& step);

} // namespace solocron::cli
