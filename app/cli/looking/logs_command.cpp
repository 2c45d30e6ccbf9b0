#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/listing.h"
#include "cli/shared/output_printer.h"

namespace solocron::cli {
namespace {

struct LogsOptions {
    QString job;
    QString run;
    bool follow = false;
};

void showLogs(Console& console, const LogsOptions& options) {
    Run run = blockOn(console.run(options.job, options.run));
    OutputPrinter printer;
    if (options.follow && !client::isFinal(run.outcome)) {
        awaitInRedis(console, 200ms, [&] {
            run = blockOn(console.run(run.job, run.id));
            printer.print(blockOn(console.output(run.id)));
            return client::isFinal(run.outcome);
        });
    }
    if (client::isFinal(run.outcome)) {
        printer.printToEnd(console, run.id);
    } else {
        printer.print(blockOn(console.output(run.id)));
    }
    const char* silence = client::isFinal(run.outcome) ? "; it printed nothing, or its output is not kept"
                                                       : "; it has printed nothing so far";
    printNotice(runSummary(run) + (printer.hasPrinted() ? "" : silence));
}

void addLogsCommand(CLI::App& app) {
    const auto options = std::make_shared<LogsOptions>();
    CLI::App& command = addCommand(
        app, "logs", "Print a run's output",
        "solocron logs nightly-report\nsolocron logs nightly-report --run 1799977800000412 --follow");
    addText(command, "JOB", options->job, "The job's name")->required();
    addText(command, "--run", options->run, "From `solocron runs` (default: the last run to start)")
        ->type_name("ID");
    addFlag(command, "-f,--follow", options->follow, "Keep printing until the run ends");
    runWithConsole(command, [options](Console& console) { showLogs(console, *options); });
}

const Registration logsCommand(Topic::Looking, addLogsCommand);

} // namespace
} // namespace solocron::cli
