#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/listing.h"
#include "client/diagnosis/wording.h"

namespace solocron::cli {
namespace {

QStringList jobRow(const client::JobStatus& job, Instant now) {
    QStringList nodes;
    std::ranges::transform(job.running, std::back_inserter(nodes), &Run::node);
    nodes.removeDuplicates();
    QStringList notes{job.overdue ? "overdue" : "",
                      job.queued > 0 ? QString("%1 queued").arg(job.queued) : "", job.reason};
    notes.removeAll(QString());
    const QString zone = job.zone == "UTC" || job.schedule.isEmpty() ? QString() : " (" + job.zone + ')';
    const QString last =
        job.last ? nameOf(job.last->outcome) + ' ' + client::relative(client::timeOf(*job.last), now)
                 : QString();
    return {job.name, job.schedule + zone, nameOf(job.state), timeCell(job.nextAt), client::listed(nodes, 2),
            last,     notes.join("; ")};
}

void listJobs(Console& console, bool json) {
    const std::vector<client::JobStatus> jobs = blockOn(console.jobs());
    if (json) {
        printJson(jobs, jobToJson);
        return;
    }
    const Instant now = blockOn(console.now());
    const auto toRow = [now](const client::JobStatus& job) { return jobRow(job, now); };
    printRows(jobs, {"JOB", "SCHEDULE", "STATE", "NEXT", "RUNNING ON", "LAST", "NOTE"}, toRow,
              "no node has any job");
}

void addJobsCommand(CLI::App& app) {
    const auto json = std::make_shared<bool>();
    CLI::App& command =
        addCommand(app, "jobs", "List the jobs, with their state, next firing and last outcome",
                   "solocron jobs --redis redis://localhost\nsolocron jobs --json");
    addJsonFlag(command, *json);
    runWithData(command, [json](Console& console) { listJobs(console, *json); });
}

const Registration jobsCommand(Topic::Looking, addJobsCommand);

} // namespace
} // namespace solocron::cli
