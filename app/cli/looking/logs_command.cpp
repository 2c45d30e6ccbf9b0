#include "cli/looking/logs_search.h"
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

    QString grep;
    bool ignoreCase = false;
    std::optional<When> since;
    std::optional<int> limit;
    bool json = false;
};

void showLogs(Console& console, const LogsOptions& options) {
    Run run = blockOn(console.run(options.job, options.run));
    OutputPrinter printer;
    if (options.follow && !client::isFinal(run.outcome)) {
        awaitInRedis(console, 200ms, [&] {
            run = blockOn(console.run(run.job, run.id));
            printer.print(blockOn(console.output(run)));
            return client::isFinal(run.outcome);
        });
    }
    if (client::isFinal(run.outcome)) {
        printer.printToEnd(console, run);
    } else {
        printer.print(blockOn(console.output(run)));
    }
    const char* silence = client::isFinal(run.outcome) ? "; it printed nothing, or its output is not kept"
                                                       : "; it has printed nothing so far";
    printNotice(runSummary(run) + (printer.hasPrinted() ? "" : silence));
}

void searchLogs(Console& console, const LogsOptions& options) {
    client::OutputQuery query{.text = options.grep, .ignoreCase = options.ignoreCase, .runId = options.run};
    query.limit = options.limit.value_or(query.limit);
    if (!options.job.isEmpty()) {
        query.jobs = {options.job};
    }
    if (!options.run.isEmpty()) {
        blockOn(console.run(options.job, options.run));
    }
    if (options.since) {
        query.since = options.since->at(blockOn(console.now()));
    }
    printMatchingLines(console, query, options.json);
}

void runLogsCommand(Console& console, const LogsOptions& options) {
    if (!options.grep.isEmpty()) {
        searchLogs(console, options);
    } else if (options.job.isEmpty()) {
        throw InputError("JOB is required, unless --grep searches the output of every job");
    } else {
        showLogs(console, options);
    }
}

constexpr const char* logsDetails =
    R"(The run's outcome follows on standard error. Where output passed the job's limit, a line says how many bytes were left out. A pipe or a file gets the bytes as they are, and a terminal gets control characters as escapes.

--grep takes plain text, not a pattern, and exits with 0 also when nothing matches. It fetches the output from Redis, so give JOB or --since on a large namespace. With --json, each line has these fields.
  job, run_id                 Whose output it is
  run                         The record, or null if the output has outlasted it
  line                        Its number, from 1; null after bytes that were left out
  text                        The line, cut around the match if it has over 1,000 characters)";

void addLogsCommand(CLI::App& app) {
    const auto options = std::make_shared<LogsOptions>();
    CLI::App& command = addCommand(
        app, "logs", "Print a run's output, or search that of many",
        "solocron logs nightly-report\nsolocron logs nightly-report --run 1799977800000412 --follow\n"
        "solocron logs --grep 'connection refused' --since 2d");
    addDetails(command, logsDetails);
    CLI::Option* job =
        addText(command, "JOB", options->job, "The job's name. With --grep, by default every job");
    addText(command, "--run", options->run, "From `solocron runs` (default: the last run to start)")
        ->type_name("ID")
        ->needs(job);
    CLI::Option* grep =
        addText(command, "--grep", options->grep, "Print the lines of kept output that have this text")
            ->type_name("TEXT");
    addFlag(command, "-f,--follow", options->follow, "Keep printing until the run ends")->excludes(grep);
    addFlag(command, "-i,--ignore-case", options->ignoreCase, "Match in any letter case")->needs(grep);
    addWhen(command, "--since", options->since, "Leave out the runs that ended earlier")->needs(grep);
    addNumber(command, "--limit", options->limit, 1, 1'000'000, "At most this many lines (default: 1000)")
        ->needs(grep);
    addJsonFlag(command, options->json)->needs(grep);
    runWithConsole(command, [options](Console& console) { runLogsCommand(console, *options); });
}

const Registration logsCommand(Topic::Looking, addLogsCommand);

} // namespace
} // namespace solocron::cli
