#include "cli/looking/job_filter_options.h"
#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/listing.h"
#include "client/diagnosis/wording.h"

namespace solocron::cli {
namespace {

struct JobsOptions {
    JobFilterOptions jobs;
    bool json = false;
};

QStringList jobRow(const client::JobStatus& job, Instant now) {
    QStringList nodes;
    std::ranges::transform(job.running, std::back_inserter(nodes), &Run::node);
    nodes.removeDuplicates();
    QStringList notes{job.overdue && job.health != Health::Overdue ? "overdue" : "",
                      job.queued > 0 ? QString("%1 queued").arg(job.queued) : "",
                      job.healthReason.isEmpty() ? job.reason : job.healthReason};
    notes.removeAll(QString());
    const QString zone = job.zone == "UTC" || job.schedule.isEmpty() ? QString() : " (" + job.zone + ')';
    const QString last =
        job.last ? nameOf(job.last->outcome) + ' ' + client::relative(client::timeOf(*job.last), now)
                 : QString();
    return {job.name, job.schedule + zone, nameOf(job.health), timeCell(job.nextAt), client::listed(nodes, 2),
            last,     notes.join("; ")};
}

void listJobs(Console& console, const JobsOptions& options) {
    std::vector<client::JobStatus> jobs = blockOn(console.jobs());
    const client::JobFilter filter = options.jobs.filter();
    std::erase_if(jobs, [&filter](const client::JobStatus& job) { return !filter.admits(job); });
    if (options.json) {
        printJson(jobs, jobToJson);
        return;
    }
    const Instant now = blockOn(console.now());
    const auto toRow = [now](const client::JobStatus& job) { return jobRow(job, now); };
    printRows(jobs, {"JOB", "SCHEDULE", "HEALTH", "NEXT", "RUNNING ON", "LAST", "NOTE"}, toRow,
              options.jobs.isGiven() ? "no job matches" : "no node has any job", {"SCHEDULE"});
}

constexpr const char* jobsDetails = R"(With --json, each has these fields.
  name, description, tags     From the definition in force, as are schedule and zone
  digest                      Identifies that definition
  state, reason               retired, paused, unserved or active; why it is not active
  health, health_reason       See `solocron help status`; the first cause, and what to do next
  pause                       from, until, reason, by, and all if it is the namespace's
  next_at                     The next firing, which is in the past while no node takes it
  running, last               The runs that are going, and the last outcome, as in `solocron runs`
  queued                      How many runs wait
  succeeded_at, overdue       The last success; whether overdue_after or deadline has passed)";

void addJobsCommand(CLI::App& app) {
    const auto options = std::make_shared<JobsOptions>();
    CLI::App& command = addCommand(
        app, "jobs", "List the jobs, with their health, next firing and last outcome",
        "solocron jobs --redis redis://localhost\nsolocron jobs 'billing-*' --health failing,stuck --json");
    addDetails(command, jobsDetails);
    options->jobs.addTo(command);
    addJsonFlag(command, options->json);
    runWithData(command, [options](Console& console) { listJobs(console, *options); });
}

const Registration jobsCommand(Topic::Looking, addJobsCommand);

} // namespace
} // namespace solocron::cli
