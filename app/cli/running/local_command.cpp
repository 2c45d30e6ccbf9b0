#include "cli/shared/commands.h"
#include "cli/shared/print.h"
#include "client/local.h"

namespace solocron::cli {
namespace {

void addLocalCommand(CLI::App& app) {
    CLI::App& local =
        addCommand(app, "local", "Manage the private Redis of --redis local", "solocron local stop");
    local.require_subcommand(1);
    addCommand(local, "stop", "Save its data and stop it; it starts again on demand", "solocron local stop")
        .callback([] {
            printLine(client::stopLocal()
                          ? "the local Redis has stopped; its data stays in " + client::localFolder()
                          : "the local Redis is not running");
        });
}

const Registration localCommand(Topic::Running, addLocalCommand);

} // namespace
} // namespace solocron::cli
