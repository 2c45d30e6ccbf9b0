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

constexpr const char* rerunDetails =
    R"(The new run has the record's scheduled time, part, parameters and key, and today's definition. It keeps the record's node if same_node or run_on = "all" bound it to one. It waits its turn, and has the job's retries.

Without --run, it takes the last record that did not succeed, and that no retry or rerun has mended. If several parts failed, give the command once for each; the jobs after it follow once all have succeeded. Of a record that stands for several firings it runs the last, and `solocron backfill` runs them all.

It exits with 2 if there is no such record, if that has not ended, or if its parameters no longer fit. It exits with 1 where `solocron trigger` would refuse, if the run's node cannot take it, or if its key is in use.)";

void addRerunCommand(CLI::App& app) {
    const auto options = std::make_shared<RerunOptions>();
    CLI::App& command =
        addCommand(app, "rerun", "Run a past firing again, and then the jobs after it",
                   "solocron rerun nightly-report --wait\nsolocron rerun export --run 1799977800000412");
    addDetails(command, rerunDetails);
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
