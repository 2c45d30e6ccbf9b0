#include "node/worker/requests.h"

#include "job/keys/keys.h"
#include "job/keys/setting.h"
#include "job/parameters.h"

#include <cmath>

namespace solocron::node {
namespace {

constexpr Duration patienceForFirstJoin = 3s;

std::optional<QString> optionalTextIn(const QJsonObject& request, const char* field) {
    const QJsonValue value = request[QLatin1String(field)];
    if (!value.isString() && !value.isUndefined() && !value.isNull()) {
        throw InputError(QString(field) + " must be text");
    }
    return value.isString() ? std::optional(value.toString()) : std::nullopt;
}

std::optional<Duration> millisecondsIn(const QJsonObject& request, const char* field) {
    const QJsonValue value = request[QLatin1String(field)];
    if (value.isUndefined() || value.isNull()) {
        return {};
    }
    if (!value.isDouble() || std::abs(value.toDouble()) > 1e15) {
        throw InputError(QString(field) + " must be a number of milliseconds");
    }
    return Duration(qint64(std::ceil(value.toDouble())));
}

QString jobOfRequest(const QJsonObject& request) {
    QString job = optionalTextIn(request, "job").value_or(QString());
    checkJobName(job);
    return job;
}

Demand demandOfRequest(const QJsonObject& request) {
    Demand demand{.in = millisecondsIn(request, "in_ms"), .key = optionalTextIn(request, "key")};
    if (const QJsonValue params = request[u"params"]; !params.isUndefined() && !params.isNull()) {
        demand.params = Setting({"params"}, params).textMap();
    }
    if (const std::optional<Duration> at = millisecondsIn(request, "at")) {
        demand.at = Instant(*at);
    }
    return demand;
}

const char* kindOfHandledError() {
    try {
        throw;
    } catch (const InputError&) {
        return "invalid";
    } catch (const store::Refusal& refusal) {
        return refusal.kind() == store::Refusal::Kind::Unknown ? "invalid"
               : refusal.kind() == store::Refusal::Kind::Later ? "unavailable"
                                                               : "refused";
    } catch (const redis::Error& error) {
        return error.isAnswer() ? "refused" : "unavailable";
    } catch (const std::exception&) {
        return "unavailable";
    }
}

} // namespace

Requests::Requests(run::Channel& channel, const Options& options)
    : channel_(channel), store_(options.redis, options.space), operations_(store_, QString(), 10s),
      sender_(store_, operations_) {
    opening_.callOnTimeout([this] { open(); });
    opening_.start(patienceForFirstJoin);
}

void Requests::take(const QJsonObject& request) {
    opening_.isActive() ? waiting_.append(request) : spawn(answer(request));
}

void Requests::open() {
    opening_.stop();
    for (const QJsonObject& request : std::exchange(waiting_, {})) {
        spawn(answer(request));
    }
}

Task<> Requests::answer(QJsonObject request) {
    QJsonObject reply;
    try {
        Task<QJsonObject> work = request.value(u"type") == "trigger" ? trigger(request) : cancel(request);
        reply = co_await work;
    } catch (const std::exception& error) {
        reply.insert(u"error", error.what());
        reply.insert(u"kind", kindOfHandledError());
    }
    reply.insert(u"id", request.value(u"id"));
    channel_.send("answer", reply);
}

Task<QJsonObject> Requests::trigger(QJsonObject request) {
    const QString job = jobOfRequest(request);
    const std::vector<Demand> demands(1, demandOfRequest(request));
    const std::vector<store::Triggered> answers = co_await sender_.trigger(job, demands);
    const Run& run = answers.at(0).runs.at(0);
    QJsonObject reply;
    reply.insert(u"run", run.id);
    reply.insert(u"is_new", answers.at(0).isNew);
    reply.insert(u"scheduled_at", epochMs(run.scheduledAt));
    co_return reply;
}

Task<QJsonObject> Requests::cancel(QJsonObject request) {
    const QString job = jobOfRequest(request);
    const std::optional<QString> key = optionalTextIn(request, "key");
    const QString runId = optionalTextIn(request, "run").value_or(QString());
    if (key.has_value() != runId.isEmpty()) {
        throw InputError("cancel needs either key or run");
    }
    if (key) {
        checkRunKey(*key);
    }
    Task<store::Operations::Cancelled> call =
        key ? operations_.cancelByKey(job, *key) : operations_.cancel(job, runId);
    store::Operations::Cancelled cancelled;
    try {
        cancelled = co_await call;
    } catch (const store::Refusal& refusal) {
        // A run that has ended is unknown too.
        if (key || refusal.kind() != store::Refusal::Kind::Unknown) {
            throw;
        }
    }
    QJsonObject reply;
    reply.insert(u"found", cancelled.dropped > 0 || !cancelled.running.empty());
    co_return reply;
}

} // namespace solocron::node
