#include "run/http/http_call.h"

#include "job/placeholders.h"
#include "run/environment.h"
#include "run/http/http_exchange.h"
#include "run/run_facts.h"

#include <QCryptographicHash>
#include <QJsonDocument>
#include <QRegularExpression>

namespace solocron::run {
namespace {

/// Hiding shorter values, such as a port, would only garble the output.
constexpr qsizetype shortestSecret = 6;

QByteArray idempotencyKey(const Job& job, const Run& run) {
    QStringList identity{job.name, QString::number(epochMs(run.scheduledAt)), run.part};
    if (run.cause != Cause::Schedule) {
        identity.append(run.firing.isEmpty() ? run.id : run.firing);
    }
    return QCryptographicHash::hash(identity.join('\n').toUtf8(), QCryptographicHash::Sha256)
        .toHex()
        .first(32);
}

HttpRequest requestFor(const Job& job, const Run& run) {
    const HttpSpec& spec = *job.http;
    const Placeholders fill(placeholderFacts(job, run));
    HttpRequest request{.url = fill.inUrl(spec.url),
                        .method = spec.method.toUtf8(),
                        .proxy = fillPlaceholdersIfAny(spec.proxy),
                        .redirects = spec.redirects};
    QString contentType;
    for (const auto& [name, value] : spec.headers.asKeyValueRange()) {
        request.headers.emplaceBack(name.toUtf8(), fill.inHeader(value).toUtf8());
        if (name.compare("Content-Type", Qt::CaseInsensitive) == 0) {
            contentType = QString::fromUtf8(request.headers.last().second);
        }
    }
    request.body = fill.inBody(spec.body, contentType).toUtf8();
    for (const Fact& fact : factsOf(job, run)) {
        request.defaultHeaders.emplaceBack(fact.header, fact.value.toUtf8().toPercentEncoding(":"));
    }
    request.defaultHeaders.emplaceBack("Idempotency-Key", idempotencyKey(job, run));
    if (!request.body.isEmpty()) {
        const bool isJson = !QJsonDocument::fromJson(request.body).isNull();
        request.defaultHeaders.emplaceBack("Content-Type",
                                           isJson ? "application/json" : "text/plain; charset=utf-8");
    }
    return request;
}

/// Longest first.
QByteArrayList secretsOf(const HttpSpec& spec) {
    static const QRegularExpression placeholder(R"(\$\{(\w+)\})");
    const QString texts = spec.url + spec.proxy.value_or("") + spec.body + spec.headers.values().join(' ');
    QByteArrayList secrets;
    for (const QRegularExpressionMatch& match : placeholder.globalMatch(texts)) {
        secrets.append(qgetenv(match.captured(1).toUtf8().constData()).trimmed());
    }
    secrets.append(QUrl(fillPlaceholdersIfAny(spec.proxy).value_or("")).password().toUtf8());
    secrets.removeIf([](const QByteArray& secret) { return secret.size() < shortestSecret; });
    std::ranges::sort(secrets, std::greater(), &QByteArray::size);
    return secrets;
}

} // namespace

HttpCall::HttpCall(const Request& request, Cutoff cutoff, Results& results)
    : job_(request.job), runId_(request.run.id), results_(results), sendBy_(cutoff.terminateAt),
      secrets_(secretsOf(*job_->http)), output_(job_->outputLimit) {
    HttpExchange::Handlers handlers;
    handlers.body = [this](QByteArrayView bytes) { keep(bytes); };
    handlers.maySend = [this] {
        tooLate_ = BootClock::now() >= sendBy_;
        return !tooLate_;
    };
    handlers.done = [this](const HttpResponse& response) { finish(response); };
    exchange_ = std::make_unique<HttpExchange>(requestFor(*job_, request.run), std::move(handlers));
}

HttpCall::~HttpCall() = default;

bool HttpCall::terminate() {
    const bool underWay = !exchange_->isSettled();
    exchange_->abort("stopped");
    return underWay;
}

void HttpCall::keep(QByteArrayView bytes) {
    heldBack_.append(bytes);
    for (const QByteArray& secret : std::as_const(secrets_)) {
        heldBack_.replace(secret, "***");
    }
    const qsizetype held = secrets_.isEmpty() ? 0 : std::min(heldBack_.size(), secrets_.first().size() - 1);
    output_.append(QByteArrayView(heldBack_).chopped(held));
    heldBack_ = heldBack_.last(held);
}

void HttpCall::finish(const HttpResponse& response) {
    const QList<int>& expected = job_->http->expect;
    const bool succeeded =
        expected.isEmpty() ? response.isSuccess() : expected.contains(response.status.value_or(0));
    Result result;
    if (!succeeded) {
        result = tooLate_ ? lostToDeadline() : failure(response.summary());
        result.lackedRoom = response.lackedRoom && response.redirectsFollowed == 0;
    }
    output_.append(heldBack_);
    result.output = output_.kept();
    results_.post(runId_, std::move(result));
}

} // namespace solocron::run
