#include "api/routes/routes.h"
#include "client/unknown_job.h"

namespace solocron::api {
namespace {

QString idOf(const Run& run) {
    return run.id;
}

/// For a console call that has only one field to object to, and does not name it. Call it in a catch block.
[[noreturn]] void blame(const QString& field) {
    try {
        throw;
    } catch (const client::UnknownJob&) {
        throw;
    } catch (const InputError& error) {
        throw FieldError(field, error.message());
    }
}

} // namespace

Task<Response> triggerJob(Call call) {
    const Demand demand{.params = call.fields.textMap("params"),
                        .at = call.fields.instant("at"),
                        .in = call.fields.duration("in"),
                        .key = call.fields.text("key")};
    if (demand.at && demand.in) {
        Fields::refuse("in", "cannot be given with at");
    }
    const auto console = call.backend->actingAs(call.token.name);
    std::vector<Run> runs = co_await console->trigger(call.subject, demand);
    co_return jsonResponse(handOut(call, std::move(runs)));
}

Task<Response> rerunJob(Call call) {
    const QString run = call.fields.text("run").value_or(QString());
    const auto console = call.backend->actingAs(call.token.name);
    std::vector<Run> runs = co_await console->rerun(call.subject, run);
    co_return jsonResponse(handOut(call, std::move(runs)));
}

Task<Response> cancelJob(Call call) {
    const QString run = call.fields.text("run").value_or(QString());
    const std::optional<QString> key = call.fields.text("key");
    if (key && !run.isEmpty()) {
        Fields::refuse("key", "cannot be given with run");
    }
    const auto console = call.backend->actingAs(call.token.name);
    Task<client::Cancellation> cancelling =
        key ? console->cancelByKey(call.subject, *key) : console->cancel(call.subject, run);
    client::Cancellation done;
    try {
        done = co_await cancelling;
    } catch (const InputError&) {
        blame(key ? "key" : "run");
    }
    const QJsonObject answer{{"dropped", done.dropped},
                             {"ended", arrayOf(done.confirmed, idOf)},
                             {"unconfirmed", arrayOf(done.unconfirmed, idOf)}};
    co_return jsonResponse(answer);
}

Task<Response> pauseJob(Call call) {
    const std::optional<Duration> length = call.fields.duration("for");
    const QString reason = call.fields.text("reason").value_or(QString());
    const bool force = call.fields.flag("force");
    if (length == 0ms) {
        Fields::refuse("for", "must be longer than 0s");
    }
    const QStringList jobs(call.subject);
    const auto console = call.backend->actingAs(call.token.name);
    try {
        co_await console->pause(jobs, length, reason, force);
    } catch (const InputError&) {
        blame("reason");
    }
    Response response = co_await showJob(call);
    co_return response;
}

Task<Response> resumeJob(Call call) {
    const QStringList jobs(call.subject);
    const auto console = call.backend->actingAs(call.token.name);
    const std::vector<client::Resumption> done = co_await console->resume(jobs);
    const QJsonObject answer{{"was_paused", done.at(0).wasPaused},
                             {"dropped", done.at(0).dropped},
                             {"still_paused", done.at(0).stillPaused}};
    co_return jsonResponse(answer);
}

} // namespace solocron::api
