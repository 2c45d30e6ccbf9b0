#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/print.h"
#include "client/diagnosis/wording.h"

namespace solocron::cli {
namespace {

struct DrainOptions {
    QString node;
    bool wait = false;
};

void drainNode(Console& console, const DrainOptions& options) {
    blockOn(console.setDrained(options.node, true));
    qint64 told = -1;
    awaitInRedis(console, 200ms, [&] {
        const qint64 running = blockOn(console.runningOn(options.node));
        if (std::exchange(told, running) != running) {
            printLine(options.node + ": drained; " +
                      (running == 0 ? "nothing is running on it"
                                    : client::counted(running, "run") + " still going"));
        }
        return running == 0 || !options.wait;
    });
}

void addDrainCommands(CLI::App& app) {
    const auto options = std::make_shared<DrainOptions>();
    CLI::App& drain = addCommand(app, "drain", "Keep a node from starting runs, even after it restarts",
                                 "solocron drain web-3 --wait && reboot");
    addText(drain, "NODE", options->node, "The node's name")->required();
    addFlag(drain, "--wait", options->wait, "Return once its runs have ended");
    runWithConsole(drain, [options](Console& console) { drainNode(console, *options); });

    CLI::App& undrain =
        addCommand(app, "undrain", "Let a drained node start runs again", "solocron undrain web-3");
    addText(undrain, "NODE", options->node, "The node's name")->required();
    runWithConsole(undrain, [options](Console& console) {
        blockOn(console.setDrained(options->node, false));
        printLine(options->node + ": no longer drained");
    });
}

const Registration drainCommands(Topic::Acting, addDrainCommands);

} // namespace
} // namespace solocron::cli
