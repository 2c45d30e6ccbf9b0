#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/stopping.h"

namespace solocron::cli {
namespace {

struct CancelOptions {
    QString job;
    QString run;
    std::optional<QString> key;
};

void cancelRuns(Console& console, const CancelOptions& options) {
    if (options.job == client::everyJob) {
        throw InputError("give a job's name; `solocron pause --all --cancel` stops every job");
    }
    if (options.key) {
        printCancellation(options.job, blockOn(console.cancelByKey(options.job, *options.key)));
        return;
    }
    const client::Cancellation cancellation = blockOn(console.cancel(options.job, options.run));
    printCancellation(options.job, cancellation);
    if (options.run.isEmpty()) {
        printWhatIsStillToCome(console, options.job, cancellation);
    }
}

constexpr const char* cancelDetails =
    R"(It waits 3 s for the nodes, and names each that has not confirmed. The order still stands, so the exit status is 0. With --key, it is 2 if no run has the key.

A firing is no run until its time, so this does not stop one that is still to come, as that of an @at job. Pause the job past that time, or take it out of its file.)";

void addCancelCommand(CLI::App& app) {
    const auto options = std::make_shared<CancelOptions>();
    CLI::App& command =
        addCommand(app, "cancel", "End a job's running runs, and drop its queued and delayed ones",
                   "solocron cancel nightly-report\nsolocron cancel reindex --run 1799977800000412\n"
                   "solocron cancel remind --key order-1042");
    addDetails(command, cancelDetails);
    addText(command, "JOB", options->job, "The job's name")->required();
    CLI::Option* byId = addText(command, "--run", options->run, "Only this run")->type_name("ID");
    const auto readKey = [options](const QString& key) { options->key = key; };
    addParsed(command, "--key", readKey, "Only the run that was triggered with this key")
        ->type_name("KEY")
        ->excludes(byId);
    runWithConsole(command, [options](Console& console) { cancelRuns(console, *options); });
}

const Registration cancelCommand(Topic::Acting, addCancelCommand);

} // namespace
} // namespace solocron::cli
