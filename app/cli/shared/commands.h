#pragma once

#include "cli/shared/options.h"

namespace solocron::cli {

/// The headings of `solocron --help`, in order. Each has a folder.
enum class Topic { Running, Files, Looking, Acting, Help };

/// Makes a command part of the program. Each command's file ends with one such constant, and no other
/// file names the command:
///
///     const Registration jobsCommand(Topic::Looking, addJobsCommand);
struct Registration {
    /// `add` calls addCommand(), once or more.
    Registration(Topic topic, void (*add)(CLI::App&));
};

/// Adds every registered command, by topic, and within a topic in the order of the files' names.
void addCommands(CLI::App& app);

} // namespace solocron::cli
