#include "api/routes/routes.h"

#include "api/access/visibility.h"
#include "client/json.h"
#include "client/unknown_job.h"
#include "job/keys/keys.h"

#include <QUrl>

namespace solocron::api {

/// A POST needs an operator's token, and a path with {name} needs a token that has that job.
struct Route {
    QByteArray method;
    QByteArray path;
    QStringList fields;
    Task<Response> (*handle)(Call);
};

namespace {

Task<Response> showDocument(Call) {
    const Response response{.body =
#include "openapi.inc"
    };
    co_return response;
}

/// resources/api/openapi.json describes each of these.
const QList<Route>& allRoutes() {
    static const QList<Route> routes{
        {"GET", "/v1/openapi.json", {}, showDocument},
        {"GET", "/v1/status", {}, showStatus},
        {"GET", "/v1/jobs", {"name", "tag", "health"}, listJobs},
        {"GET", "/v1/jobs/{name}", {}, showJob},
        {"GET", "/v1/nodes", {}, listNodes},
        {"GET", "/v1/locks", {}, listLocks},
        {"GET", "/v1/runs", {"job", "outcome", "node", "since", "until", "limit"}, listRuns},
        {"GET", "/v1/runs/{id}", {"job"}, showRun},
        {"GET", "/v1/runs/{id}/output", {"job", "offset"}, showOutput},
        {"GET", "/v1/runs/{id}/outcome", {"job", "wait"}, showOutcome},
        {"POST", "/v1/jobs/{name}/trigger", {"params", "at", "in", "key"}, triggerJob},
        {"POST", "/v1/jobs/{name}/rerun", {"run"}, rerunJob},
        {"POST", "/v1/jobs/{name}/cancel", {"run", "key"}, cancelJob},
        {"POST", "/v1/jobs/{name}/pause", {"for", "reason", "force"}, pauseJob},
        {"POST", "/v1/jobs/{name}/resume", {}, resumeJob}};
    return routes;
}

bool fits(const Route& route, const QByteArrayList& segments) {
    return std::ranges::equal(route.path.split('/'), segments,
                              [](const QByteArray& wanted, const QByteArray& given) {
                                  return wanted.startsWith('{') ? !given.isEmpty() : wanted == given;
                              });
}

Rejection wrongMethod(const Route& route) {
    Rejection rejection(405, "this path takes only " + route.method);
    rejection.headers.emplaceBack("Allow", route.method);
    return rejection;
}

const Route& routeOf(const Request& request, const QByteArrayList& segments) {
    const auto route =
        std::ranges::find_if(allRoutes(), [&](const Route& each) { return fits(each, segments); });
    if (route == allRoutes().end()) {
        throw Rejection(404, "there is no such path; /v1/openapi.json lists them");
    }
    if (route->method != (request.method == "HEAD" ? QByteArray("GET") : request.method)) {
        throw wrongMethod(*route);
    }
    return *route;
}

} // namespace

void requireRightTo(const Token& token, const QString& job, const QString& field) {
    // This also stops "*", which a console takes for the whole namespace.
    try {
        checkJobName(job);
    } catch (const InputError& error) {
        throw Rejection(404, error.message(), field);
    }
    if (!token.has(job)) {
        throw Rejection(403, QString("the token %1 has no right to a job named \"%2\"").arg(token.name, job),
                        field);
    }
}

Task<QStringList> jobsCoveredBy(Call call) {
    if (const std::optional<QString> job = call.fields.text("job")) {
        requireRightTo(call.token, *job, "job");
        co_return QStringList(*job);
    }
    QStringList names = co_await call.backend->reader().jobNames();
    names.removeIf([&call](const QString& name) { return !call.token.has(name); });
    co_return names;
}

QJsonArray handOut(const Call& call, std::vector<Run> runs) {
    for (const Run& run : runs) {
        call.backend->remember(run);
    }
    return arrayOf(visibleTo(call.token, std::move(runs)), client::runToJson);
}

Task<Response> carryOut(Backend* backend, Token token, Request request) {
    const QByteArrayList segments = request.path.split('/');
    const Route& route = routeOf(request, segments);
    if (route.method == "POST" && !token.mayOperate) {
        throw Rejection(403, QString("the token %1 may only view").arg(token.name));
    }
    const QString subject = QUrl::fromPercentEncoding(segments.value(3));
    const bool namesJob = route.path.contains("{name}");
    if (namesJob) {
        requireRightTo(token, subject, "name");
    }
    const Call call{backend, token, subject, Fields(request, route.fields)};
    try {
        Response response = co_await route.handle(call);
        co_return response;
    } catch (const client::UnknownJob& error) {
        // The console's message suggests the nearest name, which may be that of any job.
        throw Rejection(404, QString("there is no job \"%1\"").arg(error.name()), namesJob ? "name" : "job");
    }
}

} // namespace solocron::api
