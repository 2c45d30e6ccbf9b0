#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/listing.h"
#include "cli/shared/output_printer.h"
#include "cli/shared/progress.h"

namespace solocron::cli {
namespace {

struct TriggerOptions {
    QString job;
    bool wait = false;
    bool force = false;
};

/// A single part's output is printed as it comes. That of several is printed as each ends, unmixed.
bool awaitParts(Console& console, const std::vector<Run>& parts) {
    Progress progress(console, parts);
    std::map<QString, OutputPrinter> printers;
    awaitInRedis(console, 100ms, [&] {
        for (const Run& run : progress.update()) {
            printers[run.id].printToEnd(console, run.id);
            printNotice(runSummary(run));
        }
        if (const Run run = progress.parts().front(); parts.size() == 1 && run.outcome == Outcome::Running) {
            printers[run.id].print(blockOn(console.output(run.id)));
        }
        progress.explainDelay();
        return progress.isOver();
    });
    return progress.count(Progress::isSuccess) == std::ssize(parts);
}

bool reportParts(const std::vector<Run>& parts) {
    for (const Run& run : parts) {
        (client::isFinal(run.outcome) ? printNotice : printLine)(run.job + ": " + runSummary(run));
    }
    return std::ranges::none_of(parts, client::isFinal, &Run::outcome);
}

void triggerJob(Console& console, const TriggerOptions& options) {
    const std::vector<Run> parts = blockOn(console.trigger(options.job, options.force));
    if (!(options.wait && !parts.empty() ? awaitParts(console, parts) : reportParts(parts))) {
        throw Exit{1};
    }
}

void addTriggerCommand(CLI::App& app) {
    const auto options = std::make_shared<TriggerOptions>();
    CLI::App& command =
        addCommand(app, "trigger", "Run a job now, as far as its `overlap` allows",
                   "solocron trigger nightly-report\nsolocron trigger migrate --wait && echo done");
    addText(command, "JOB", options->job, "The job's name")->required();
    addFlag(command, "--wait", options->wait, "Print the output, and exit 0 only if every part succeeds");
    addFlag(command, "--force", options->force, "Even if the job is paused");
    runWithConsole(command, [options](Console& console) { triggerJob(console, *options); });
}

const Registration triggerCommand(Topic::Acting, addTriggerCommand);

} // namespace
} // namespace solocron::cli
