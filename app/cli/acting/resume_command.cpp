#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/print.h"
#include "cli/shared/stopping.h"
#include "client/diagnosis/wording.h"

namespace solocron::cli {
namespace {

struct ResumeOptions {
    QStringList jobs;
    bool all = false;
};

QString describeResumption(const client::Resumption& resumption) {
    QString text = titleOf(resumption.job) + ": ";
    text += resumption.wasPaused
                ? "resumed; the pause dropped " + client::counted(resumption.dropped, "firing")
                : "there was no such pause";
    if (!resumption.stillPaused) {
        return text;
    }
    return text + (resumption.job == client::everyJob
                       ? "; jobs that were paused by name stay paused"
                       : "; the whole namespace stays paused until `solocron resume --all`");
}

void resumeJobs(Console& console, const ResumeOptions& options) {
    for (const client::Resumption& resumption :
         blockOn(console.resume(jobsOrAll(options.jobs, options.all)))) {
        printLine(describeResumption(resumption));
    }
}

void addResumeCommand(CLI::App& app) {
    const auto options = std::make_shared<ResumeOptions>();
    CLI::App& command = addCommand(app, "resume", "End a pause, and say how many firings it dropped",
                                   "solocron resume nightly-report\nsolocron resume --all");
    addTexts(command, "JOB", options->jobs, "The jobs' names");
    addFlag(command, "--all", options->all, "End `pause --all`; jobs paused by name stay paused");
    runWithConsole(command, [options](Console& console) { resumeJobs(console, *options); });
}

const Registration resumeCommand(Topic::Acting, addResumeCommand);

} // namespace
} // namespace solocron::cli
