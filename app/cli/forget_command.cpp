#include "cli/commands.h"
#include "cli/console_command.h"
#include "cli/print.h"

namespace solocron::cli {

void addForgetCommand(CLI::App& app) {
    const auto job = std::make_shared<QString>();
    CLI::App& command =
        addCommand(app, "forget", "Delete a retired or unserved job's records", "solocron forget old-report");
    addText(command, "JOB", *job, "The job's name")->required();
    runWithConsole(command, [job](Console& console) {
        blockOn(console.forget(*job));
        printLine(*job + ": forgotten, with its runs and their output");
    });
}

} // namespace solocron::cli
