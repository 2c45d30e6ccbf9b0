#include "cli/shared/commands.h"
#include "cli/shared/listing.h"
#include "client/diagnosis/wording.h"
#include "job/job_file.h"

namespace solocron::cli {
namespace {

struct CheckOptions {
    QStringList paths;
    bool json = false;
};

QStringList checkedRow(const JobPtr& job) {
    const auto next = job->schedule.next(wallClock());
    QStringList ways{job->schedule.describe()};
    if (!job->after.isEmpty()) {
        ways = next ? ways : QStringList();
        ways += "After " + client::listed(job->after);
    }
    return {job->name, timeCell(next), ways.join(". ")};
}

void checkFiles(const CheckOptions& options) {
    QList<QJsonObject> keys;
    const auto keep = [&keys](const QJsonObject& job) { keys += job; };
    const JobSet set = loadJobs(options.paths, options.json ? keep : JobObserver());
    for (const QString& warning : set.warnings) {
        printNotice("warning: " + warning);
    }
    if (options.json) {
        printJson(keys, std::identity());
        return;
    }
    printRows(set.jobs, {"JOB", "NEXT", "SCHEDULE"}, checkedRow, "the files define no jobs");
    printLine("ok: " + client::counted(std::ssize(set.jobs), "job"));
}

void addCheckCommand(CLI::App& app) {
    const auto options = std::make_shared<CheckOptions>();
    CLI::App& command = addCommand(app, "check", "Validate job files, without Redis",
                                   "solocron check jobs.toml\nsolocron check /etc/solocron/jobs --json");
    addTexts(command, "FILE", options->paths, "Job files, or folders of *.toml files, checked as one set")
        ->required();
    addJsonFlag(command, options->json);
    command.callback([options] { checkFiles(*options); });
}

const Registration checkCommand(Topic::Files, addCheckCommand);

} // namespace
} // namespace solocron::cli
