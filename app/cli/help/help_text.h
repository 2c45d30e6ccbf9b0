#pragma once

#include <CLI/App.hpp>
#include <QString>

namespace solocron::cli {

/// Prints a command's --help. On a terminal, its descriptions wrap.
void printHelp(const std::string& help);

/// Says that `parent` has no such command, and which one is nearest.
QString unknownCommand(const CLI::App& parent, const QString& name);

} // namespace solocron::cli
