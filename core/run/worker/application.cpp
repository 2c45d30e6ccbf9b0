#include "run/worker/application.h"

#include "job/run_json.h"
#include "run/output_buffer.h"
#include "run/progress_scanner.h"
#include "run/worker/ticket.h"

namespace solocron::run {
namespace {

QJsonObject startMessageOf(const Request& request) {
    const Run& run = request.run;
    QJsonObject message{{"attempt", run.attempt},
                        {"cause", nameOf(run.cause)},
                        {"fencing_token", run.fencingToken.value_or(0)},
                        {"job", run.job},
                        {"lease_ms", qint64(shortestLease(*request.job).count())},
                        {"params", paramsToJson(run)},
                        {"run", run.id},
                        {"scheduled_at", epochMs(run.scheduledAt)},
                        {"shard", run.shard.value_or(0)},
                        {"shards", request.job->shards},
                        {"ticket", ticketOf(request.memento, BootClock::now())}};
    if (!run.key.isEmpty()) {
        message.insert(u"key", run.key);
    }
    return message;
}

/// Lua keeps 14 digits.
std::optional<qint64> progressCountOf(const QJsonValue& value) {
    const double count = value.toDouble(-1);
    return count >= 0 && count < 1e14 ? std::optional(qint64(count)) : std::nullopt;
}

Result resultOfEnd(const QJsonValue& error) {
    if (error.isUndefined() || error.isNull()) {
        return {};
    }
    return failure(error.toString().isEmpty() ? "it failed, and gave no reason" : error.toString());
}

} // namespace

class Application::Call : public Execution {
public:
    Call(Application& application, const Request& request, Results& results)
        : application_(application), results_(results), runId_(request.run.id),
          keepsOutput_(request.job->outputLimit > 0), output_(request.job->outputLimit) {
        application_.calls_.insert(runId_, this);
        if (request.resumed) {
            output_.skip(request.resumed->printed);
            wasTold_ = request.resumed->stop.has_value();
        }
    }
    ~Call() override { application_.calls_.remove(runId_); }
    Q_DISABLE_COPY_MOVE(Call)

    void print(const QByteArray& bytes) {
        output_.append(bytes);
        progress_.append(keepsOutput_ ? bytes : QByteArray());
    }

    void setProgress(RunProgress progress) { progress_.set(std::move(progress)); }

    void end(Result result) {
        application_.calls_.remove(runId_);
        result.output = output_.kept();
        progress_.finish();
        result.progress = progress_.latest();
        results_.post(runId_, std::move(result));
    }

    bool terminate() override { return application_.calls_.contains(runId_); }

    void tellWhy(Outcome outcome, const QString& reason) override {
        if (!std::exchange(wasTold_, true)) {
            application_.channel_.send("stop",
                                       {{"run", runId_}, {"outcome", nameOf(outcome)}, {"reason", reason}});
        }
    }

    std::optional<Output> freshOutput() override { return output_.fresh(); }
    std::optional<RunProgress> progress() override { return progress_.latest(); }

private:
    Application& application_;
    Results& results_;
    QString runId_;
    bool keepsOutput_;
    bool wasTold_ = false;
    OutputBuffer output_;
    ProgressScanner progress_;
};

std::unique_ptr<Execution> Application::start(const Request& request, Results& results) {
    auto call = std::make_unique<Call>(*this, request, results);
    if (!exitReason_.isEmpty()) {
        call->end({.outcome = Outcome::Lost, .reason = exitReason_});
    } else if (!request.resumed) {
        channel_.send("start", startMessageOf(request));
    }
    return call;
}

void Application::take(const QString& type, const QJsonObject& message) {
    Call* const call = calls_.value(message[u"run"].toString());
    if (call == nullptr) {
        return;
    }
    if (type == u"end") {
        Result result = resultOfEnd(message[u"error"]);
        result.finishedAt = BootClock::now() - Duration(std::max(0, message[u"ago_ms"].toInt()));
        call->end(std::move(result));
    } else if (type == u"output") {
        call->print(message[u"text"].toString().toUtf8());
    } else if (type == u"progress") {
        call->setProgress({progressCountOf(message[u"done"]), progressCountOf(message[u"total"]),
                           message[u"text"].toString()});
    }
}

void Application::exited(const QString& reason) {
    exitReason_ = reason;
    for (Call* call : calls_.values()) {
        call->end({.outcome = Outcome::Lost, .reason = reason});
    }
}

} // namespace solocron::run
