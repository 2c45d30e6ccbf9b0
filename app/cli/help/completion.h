#pragma once

#include <CLI/App.hpp>
#include <QString>

namespace solocron::cli {

/// The first argument with which the shell's completion script runs the program.
inline constexpr const char* completionRequest = "--complete";

/// Prints, one a line, what may stand for the last word of `line`, a command line up to the cursor. Bash
/// replaces only `lastPiece`, the part of that word after any colon or equals sign, so each starts there.
/// Throws Exit{1} where a file's name fits. It is silent about errors.
void printCompletions(const CLI::App& app, const QString& line, const QString& lastPiece);

} // namespace solocron::cli
