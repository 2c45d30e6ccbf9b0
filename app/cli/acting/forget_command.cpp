#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/print.h"

namespace solocron::cli {
namespace {

struct ForgetOptions {
    QString job;
    QString node;
};

void forget(Console& console, const ForgetOptions& options) {
    if (options.job.isEmpty() == options.node.isEmpty()) {
        throw InputError("give either a job's name or --node NAME");
    }
    if (options.node.isEmpty()) {
        blockOn(console.forget(options.job));
        printLine(options.job + ": forgotten, with its runs and their output");
    } else {
        blockOn(console.forgetNode(options.node));
        printLine(options.node + ": forgotten; jobs that no other node has are retired");
    }
}

constexpr const char* forgetDetails =
    R"(A job is refused while a live node has it. A node is refused while it sends heartbeats, or one of its runs has a lease. Forgetting a node retires the jobs that no other node has, and they keep their queues for a minute.)";

void addForgetCommand(CLI::App& app) {
    const auto options = std::make_shared<ForgetOptions>();
    CLI::App& command =
        addCommand(app, "forget", "Delete a retired or unserved job's records, or a node that is gone",
                   "solocron forget old-report\nsolocron forget --node web-3");
    addDetails(command, forgetDetails);
    addText(command, "JOB", options->job, "The job's name");
    addText(command, "--node", options->node, "A node that is not live, in place of a job")
        ->type_name("NAME");
    runWithConsole(command, [options](Console& console) { forget(console, *options); });
}

const Registration forgetCommand(Topic::Acting, addForgetCommand);

} // namespace
} // namespace solocron::cli
