#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/print.h"
#include "cli/shared/stopping.h"
#include "schedule/duration.h"

namespace solocron::cli {
namespace {

struct PauseOptions {
    QStringList jobs;
    bool all = false;
    std::optional<Duration> length;
    QByteArray reason;
    bool cancel = false;
    bool force = false;
};

void cancelEach(Console& console, const QStringList& jobs) {
    constexpr qsizetype together = 100;
    for (qsizetype first = 0; first < jobs.size(); first += together) {
        std::vector<Task<client::Cancellation>> cancelling;
        for (const QString& job : jobs.mid(first, together)) {
            cancelling.push_back(console.cancel(job, {}));
        }
        qsizetype index = first;
        for (auto& task : cancelling) {
            printCancellation(jobs[index++], blockOn(std::move(task)));
        }
    }
}

void pauseJobs(Console& console, const PauseOptions& options) {
    const QStringList jobs = jobsOrAll(options.jobs, options.all);
    blockOn(console.pause(jobs, options.length, QString::fromUtf8(options.reason), options.force));
    for (const QString& job : jobs) {
        printLine(titleOf(job) + ": paused " +
                  (options.length ? "for " + formatDuration(*options.length) : "until resumed"));
    }
    if (options.cancel) {
        cancelEach(console, jobs);
    }
}

constexpr const char* pauseDetails =
    R"(Running runs go on and queued runs wait, unless you give --cancel. With --all, that drops only those delayed runs that are due. One unknown name refuses the whole command.)";

void addPauseCommand(CLI::App& app) {
    const auto options = std::make_shared<PauseOptions>();
    CLI::App& command = addCommand(
        app, "pause", "Skip the firings of some jobs, or of all; they are never caught up",
        "solocron pause nightly-report --for 2h --reason 'database upgrade'\nsolocron pause --all --cancel");
    addDetails(command, pauseDetails);
    addTexts(command, "JOB", options->jobs, "The jobs' names");
    addFlag(command, "--all", options->all,
            "The whole namespace: a switch of its own, apart from each job's");
    addDuration(command, "--for", options->length, "End by itself after this long, as 90m");
    addBytes(command, "--reason", options->reason, "Shown in jobs, why and events")->type_name("TEXT");
    addFlag(command, "--cancel", options->cancel, "Also end running runs, and drop queued and delayed ones");
    addFlag(command, "--force", options->force, "Even if it ends sooner than a pause that holds");
    runWithConsole(command, [options](Console& console) { pauseJobs(console, *options); });
}

const Registration pauseCommand(Topic::Acting, addPauseCommand);

} // namespace
} // namespace solocron::cli
