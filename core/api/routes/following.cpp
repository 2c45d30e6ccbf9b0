#include "api/access/visibility.h"
#include "api/limits.h"
#include "api/routes/routes.h"
#include "client/json.h"

namespace solocron::api {
namespace {

/// The same for a run of a job that the token does not have.
Rejection noSuchRun(const QString& id) {
    return {404, QString("there is no run \"%1\" on record").arg(id.left(40)), "id"};
}

/// What is remembered of the run in the path, if the request may see that.
std::optional<Backend::Origin> rememberedOrigin(const Call& call) {
    const std::optional<QString> job = call.fields.text("job");
    if (job) {
        requireRightTo(call.token, *job, "job");
    }
    const std::optional<Backend::Origin> origin = call.backend->originOf(call.subject);
    return origin && call.token.has(origin->job) && job.value_or(origin->job) == origin->job ? origin
                                                                                             : std::nullopt;
}

Task<Run> requireRun(Call call) {
    QStringList jobs;
    if (const std::optional<Backend::Origin> origin = rememberedOrigin(call)) {
        jobs += origin->job;
    } else {
        jobs = co_await jobsCoveredBy(call);
    }
    const std::optional<Run> run = co_await call.backend->reader().runAmong(jobs, call.subject);
    if (!run) {
        throw noSuchRun(call.subject);
    }
    call.backend->remember(*run);
    co_return *run;
}

/// What the run has printed from that byte on, with a note for what is not kept.
QByteArray outputFrom(const client::Output& output, qint64 offset) {
    const qint64 tailStart = output.head.size() + output.dropped;
    const qint64 gap = tailStart - std::max<qint64>(offset, output.head.size());
    return output.head.mid(offset) + (gap > 0 ? client::Output::gapNote(gap).toUtf8() : QByteArray()) +
           output.tail.mid(std::max<qint64>(offset - tailStart, 0));
}

bool haveEnded(const std::vector<Run>& parts) {
    return std::ranges::all_of(parts, client::isFinal, &Run::outcome);
}

/// That of the first part that has not succeeded. Until all have ended, running or queued.
Outcome outcomeOf(const std::vector<Run>& parts) {
    if (!haveEnded(parts)) {
        const auto hasBegun = [](const Run& run) {
            return run.outcome != Outcome::Queued || run.attempt > 1;
        };
        return std::ranges::any_of(parts, hasBegun) ? Outcome::Running : Outcome::Queued;
    }
    const auto failed =
        std::ranges::find_if(parts, [](const Run& run) { return run.outcome != Outcome::Succeeded; });
    return failed == parts.end() ? Outcome::Succeeded : failed->outcome;
}

} // namespace

Task<Response> showRun(Call call) {
    Run run = co_await requireRun(call);
    co_return jsonResponse(client::runToJson(visibleTo(call.token, std::move(run))));
}

Task<Response> showOutput(Call call) {
    const qint64 offset = call.fields.number("offset", 0, 1LL << 53).value_or(0);
    const Run run = co_await requireRun(call);
    const BootTime until = BootClock::now() + 5s;
    const bool hasEnded = client::isFinal(run.outcome);
    client::Output output = co_await call.backend->reader().output(run);
    for (bool mayWait = hasEnded; mayWait && output.isArriving;) {
        mayWait = co_await call.backend->rest(100ms, until);
        output = co_await call.backend->reader().output(run);
    }
    const bool isComplete = hasEnded && !output.isArriving;
    const qint64 lost = isComplete ? output.missing : 0;
    Response response{.body = outputFrom(output, offset), .type = "text/plain; charset=utf-8"};
    if (lost > 0 && offset < output.size() + lost) {
        response.body += client::Output::gapNote(lost).toUtf8();
    }
    response.headers.emplaceBack("Solocron-Offset",
                                 QByteArray::number(std::max(offset, output.size() + lost)));
    response.headers.emplaceBack("Solocron-More", isComplete ? "false" : "true");
    co_return response;
}

Task<Response> showOutcome(Call call) {
    const std::chrono::seconds wait(call.fields.number("wait", 0, limits::wait.count()).value_or(0));
    const BootTime until = BootClock::now() + wait;
    // Where keep_runs is low, this run's own record may go before the other parts end.
    std::optional<Backend::Origin> origin = rememberedOrigin(call);
    if (!origin) {
        const Run run = co_await requireRun(call);
        origin = Backend::Origin{run.job, client::firingOf(run)};
    }
    std::vector<Run> parts;
    bool looksAgain = true;
    for (Duration interval = 50ms; looksAgain; interval = std::min<Duration>(interval * 3 / 2, 1s)) {
        parts = co_await call.backend->reader().latestAttempts(origin->job, origin->firing);
        if (haveEnded(parts)) {
            break;
        }
        looksAgain = co_await call.backend->rest(interval, until);
    }
    if (parts.empty()) {
        throw noSuchRun(call.subject);
    }
    const QJsonObject answer{
        {"ended", haveEnded(parts)}, {"outcome", nameOf(outcomeOf(parts))}, {"runs", handOut(call, parts)}};
    co_return jsonResponse(answer);
}

} // namespace solocron::api
