#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/stopping.h"

namespace solocron::cli {
namespace {

struct CancelOptions {
    QString job;
    QString run;
};

void cancelRuns(Console& console, const CancelOptions& options) {
    if (options.job == client::everyJob) {
        throw InputError("give a job's name; `solocron pause --all --cancel` stops every job");
    }
    const client::Cancellation cancellation = blockOn(console.cancel(options.job, options.run));
    printCancellation(options.job, cancellation);
    if (options.run.isEmpty()) {
        printWhatIsStillToCome(console, options.job, cancellation);
    }
}

void addCancelCommand(CLI::App& app) {
    const auto options = std::make_shared<CancelOptions>();
    CLI::App& command =
        addCommand(app, "cancel", "End a job's running runs, and drop its queued ones",
                   "solocron cancel nightly-report\nsolocron cancel reindex --run 1799977800000412");
    addText(command, "JOB", options->job, "The job's name")->required();
    addText(command, "--run", options->run, "Only this run")->type_name("ID");
    runWithConsole(command, [options](Console& console) { cancelRuns(console, *options); });
}

const Registration cancelCommand(Topic::Acting, addCancelCommand);

} // namespace
} // namespace solocron::cli
