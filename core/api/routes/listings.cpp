#include "api/access/visibility.h"
#include "api/limits.h"
#include "api/routes/routes.h"
#include "base/log.h"
#include "client/json.h"
#include "client/lookup/job_filter.h"
#include "client/unknown_job.h"

namespace solocron::api {
namespace {

client::JobFilter jobFilterIn(const Fields& fields) {
    QList<Health> healths;
    for (const QString& name : fields.texts("health")) {
        const std::optional<Health> health = healthNamed(name);
        if (!health) {
            const QStringList known(healthNames.begin(), healthNames.end());
            Fields::refuse("health", "takes any of " + known.join(", "));
        }
        healths += *health;
    }
    try {
        return {fields.text("name").value_or(QString()), fields.texts("tag"), healths};
    } catch (const InputError& error) {
        throw Rejection(422, "name: " + error.message(), "name");
    }
}

client::RunQuery runQueryIn(const Fields& fields) {
    client::RunQuery query{.since = fields.instant("since"),
                           .until = fields.instant("until"),
                           .limit =
                               static_cast<int>(fields.number("limit", 1, limits::runsListed).value_or(50)),
                           .node = fields.text("node").value_or(QString())};
    for (const QString& name : fields.texts("outcome")) {
        query.outcomes += outcomeNamed(name.toLower());
    }
    if (query.outcomes.contains(Outcome::Unknown)) {
        Fields::refuse("outcome",
                       "takes any of queued, running, succeeded, failed, timed_out, cancelled, lost, "
                       "skipped, missed");
    }
    return query;
}

/// As the command line does, since an empty list would look like a cluster that is well.
Task<> requireData(client::Console* console) {
    const bool hasData = co_await console->hasData();
    if (!hasData) {
        throw Rejection(503, "no node has joined this namespace yet");
    }
}

} // namespace

Task<Response> listJobs(Call call) {
    const client::JobFilter filter = jobFilterIn(call.fields);
    co_await requireData(&call.backend->reader());
    std::vector<client::JobStatus> jobs = co_await call.backend->reader().jobs();
    std::erase_if(jobs, [&filter](const client::JobStatus& job) { return !filter.admits(job); });
    co_return jsonResponse(arrayOf(visibleTo(call.token, std::move(jobs)), client::jobToJson));
}

Task<Response> showJob(Call call) {
    client::JobStatus job = co_await call.backend->reader().job(call.subject);
    co_return jsonResponse(client::jobToJson(visibleTo(call.token, std::move(job))));
}

Task<Response> listNodes(Call call) {
    co_await requireData(&call.backend->reader());
    std::vector<client::NodeStatus> nodes = co_await call.backend->reader().nodes();
    if (call.token.isLimited()) {
        const std::vector<client::JobStatus> jobs = co_await call.backend->reader().jobs();
        nodes = visibleTo(call.token, std::move(nodes), jobs);
    }
    co_return jsonResponse(arrayOf(nodes, client::nodeToJson));
}

Task<Response> listRuns(Call call) {
    client::RunQuery query = runQueryIn(call.fields);
    query.jobs = co_await jobsCoveredBy(call);
    co_await requireData(&call.backend->reader());
    client::Listing<Run> listing;
    try {
        // To a console, no jobs means all of them.
        if (!query.jobs.isEmpty()) {
            listing = co_await call.backend->reader().runListing(query);
        }
    } catch (const client::UnknownJob&) {
        throw;
    } catch (const InputError&) {
        throw Rejection(404, QString("there is no node \"%1\"").arg(query.node.left(200)), "node");
    }
    Response response = jsonResponse(handOut(call, std::move(listing.items)));
    response.headers.emplaceBack("Solocron-More", listing.hasMore ? "true" : "false");
    co_return response;
}

Task<Response> listLocks(Call call) {
    client::LockListing listing = co_await call.backend->reader().locks();
    if (!listing.problem.isEmpty()) {
        log::warning("some locks are not listed", {{"error", listing.problem}});
    }
    co_return jsonResponse(arrayOf(visibleTo(call.token, std::move(listing.locks)), client::lockToJson));
}

Task<Response> showStatus(Call call) {
    client::Status status = co_await call.backend->reader().status();
    if (call.token.isLimited()) {
        const std::vector<client::NodeStatus> nodes = co_await call.backend->reader().nodes();
        status = visibleTo(call.token, std::move(status), nodes);
    }
    co_return jsonResponse(client::statusToJson(status));
}

} // namespace solocron::api
