#include "cli/shared/commands.h"
#include "cli/shared/queued_parts.h"

namespace solocron::cli {
namespace {

struct RerunOptions {
    QString job;
    QString run;
    bool force = false;
    AfterQueueing then;
};

void addRerunCommand(CLI::App& app) {
    const auto options = std::make_shared<RerunOptions>();
    CLI::App& command =
        addCommand(app, "rerun", "Run a past firing again, and then the jobs after it",
                   "solocron rerun nightly-report --wait\nsolocron rerun export --run 1799977800000412");
    addText(command, "JOB", options->job, "The job's name")->required();
    const auto readRun = [options](const QString& id) {
        options->run = id.trimmed();
        if (options->run.isEmpty()) {
            throw InputError("expected a run's id");
        }
    };
    addParsed(command, "--run", readRun, "By default, the last that did not succeed")->type_name("ID");
    addFlag(command, "--force", options->force, "Even if the job is paused");
    addAfterQueueingOptions(command, options->then);
    runWithConsole(command, [options](Console& console) {
        followParts(console, blockOn(console.rerun(options->job, options->run, options->force)),
                    options->then);
    });
}

const Registration rerunCommand(Topic::Acting, addRerunCommand);

} // namespace
} // namespace solocron::cli
