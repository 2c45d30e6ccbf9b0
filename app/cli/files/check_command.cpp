#include "cli/shared/commands.h"
#include "cli/shared/listing.h"
#include "client/diagnosis/wording.h"
#include "job/files/env_file.h"
#include "job/files/job_file.h"
#include "node/notify/target_trial.h"

namespace solocron::cli {
namespace {

struct CheckOptions {
    QStringList paths;
    bool json = false;
    bool sendTest = false;
};

QStringList checkedRow(const JobPtr& job) {
    const auto next = job->schedule.first(wallClock());
    QStringList ways{job->schedule.describe()};
    if (!job->after.isEmpty()) {
        ways = next ? ways : QStringList();
        ways += "After " + client::listed(job->after);
    }
    return {job->name, timeCell(next), ways.join(". ")};
}

QStringList trialRow(const node::TargetTrial& trial) {
    const qsizetype others = trial.users.size() - 1;
    return {trial.users.first() + (others > 0 ? QString(" and %1 more").arg(others) : QString()), trial.label,
            trial.error.isEmpty() ? "delivered" : trial.error};
}

void sendTests(const JobSet& set) {
    const std::vector<node::TargetTrial> trials = node::tryTargets(set);
    if (trials.empty()) {
        throw InputError("--send-test has nothing to try: the files have no notify");
    }
    printRows(trials, {"JOB", "TARGET", "RESULT"}, trialRow, "");
    const auto failed =
        std::ranges::count_if(trials, [](const auto& trial) { return !trial.error.isEmpty(); });
    if (failed > 0) {
        throw Error(QString("the test did not reach %1 of %2")
                        .arg(failed)
                        .arg(client::counted(std::ssize(trials), "target")));
    }
    printLine("ok: " + client::counted(std::ssize(trials), "target"));
}

void checkFiles(const CheckOptions& options) {
    QList<QJsonObject> keys;
    const auto keep = [&keys](const QJsonObject& job) { keys += job; };
    const JobSet set = loadJobs(options.paths, options.json ? keep : JobObserver());
    for (const QString& warning : set.warnings + warningsAboutVariables(set.jobs)) {
        printNotice("warning: " + warning);
    }
    if (options.sendTest) {
        sendTests(set);
        return;
    }
    if (options.json) {
        printJson(keys, std::identity());
        return;
    }
    printRows(set.jobs, {"JOB", "NEXT", "SCHEDULE"}, checkedRow, "the files define no jobs");
    printLine("ok: " + client::counted(std::ssize(set.jobs), "job"));
}

constexpr const char* checkDetails =
    R"(Warnings leave the exit status at 0. With --json, it prints each job's keys with [defaults] applied, including any secrets in the files.

With --send-test, it exits with 1 if a target did not take its message. If a variable is unset or a URL is invalid, it exits with 2 and sends nothing.)";

void addCheckCommand(CLI::App& app) {
    const auto options = std::make_shared<CheckOptions>();
    CLI::App& command = addCommand(app, "check", "Validate job files, without Redis",
                                   "solocron check jobs.toml\nsolocron check /etc/solocron/jobs --json\n"
                                   "solocron check jobs.toml --send-test");
    addDetails(command, checkDetails);
    addTexts(command, "FILE", options->paths, "Job files, or folders of *.toml files, checked as one set")
        ->required();
    addJsonFlag(command, options->json);
    addZoneOption(command);
    addFlag(command, "--send-test", options->sendTest, "Send a test message to each notify target")
        ->excludes("--json");
    command.callback([options] { checkFiles(*options); });
}

const Registration checkCommand(Topic::Files, addCheckCommand);

} // namespace
} // namespace solocron::cli
