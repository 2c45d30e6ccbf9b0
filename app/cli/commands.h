#pragma once

#include "cli/options.h"

/// Each of these adds its subcommands with addCommand(), and lives in a file of its own.
namespace solocron::cli {

void addNodeCommand(CLI::App& app);
void addCheckCommand(CLI::App& app);
void addNextCommand(CLI::App& app);
void addJobsCommand(CLI::App& app);
void addNodesCommand(CLI::App& app);
void addRunsCommand(CLI::App& app);
void addLogsCommand(CLI::App& app);
void addWhyCommand(CLI::App& app);
void addEventsCommand(CLI::App& app);
void addLocksCommand(CLI::App& app);
void addTriggerCommand(CLI::App& app);
void addCancelCommand(CLI::App& app);
void addPauseCommand(CLI::App& app);
void addResumeCommand(CLI::App& app);
void addBackfillCommand(CLI::App& app);
void addDrainCommands(CLI::App& app);
void addForgetCommand(CLI::App& app);
void addUnlockCommand(CLI::App& app);
void addExecCommand(CLI::App& app);
void addImportCommand(CLI::App& app);
void addDoctorCommand(CLI::App& app);
void addLocalCommand(CLI::App& app);

} // namespace solocron::cli
