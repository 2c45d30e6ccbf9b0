#include "node/notify/pinger.h"

#include "base/log.h"
#include "job/placeholders.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QUrl>
#include <QUrlQuery>
#include <QUuid>

namespace solocron::node {
namespace {

constexpr int mostPingsAtOnce = 200;

/// As sequels.retry_delay decides in Redis.
bool getsAnotherAttempt(const Job& job, const Run& run, Outcome outcome) {
    constexpr int lostReruns = 3;
    if (outcome == Outcome::Lost) {
        return job.rerunLost && run.attempt <= job.retries + lostReruns;
    }
    return (outcome == Outcome::Failed || outcome == Outcome::TimedOut) && run.attempt <= job.retries;
}

} // namespace

run::HttpRequest pingRequest(const Job& job, const QString& firing, const QString& event) {
    QUrl url(Placeholders(TextMap{{"SOLOCRON_JOB", job.name}}).inUrl(job.ping));
    if (event != "success") {
        const QString path = url.path(QUrl::FullyEncoded);
        url.setPath((path.endsWith('/') ? path.chopped(1) : path) + '/' + event, QUrl::TolerantMode);
    }
    if (!QUrlQuery(url).hasQueryItem("rid")) {
        const QString rid =
            QUuid::createUuidV5(QUuid(), job.name + '/' + firing).toString(QUuid::WithoutBraces);
        url.setQuery((url.hasQuery() ? url.query(QUrl::FullyEncoded) + '&' : QString()) + "rid=" + rid);
    }
    return {url.toString(QUrl::FullyEncoded)};
}

void Pinger::started(const HeldRun& held) {
    if (!held.job->ping.isEmpty() && held.run.attempt == 1) {
        tell(held, Outcome::Running);
    }
}

void Pinger::ended(const HeldRun& held, Outcome outcome) {
    if (!held.job->ping.isEmpty() && outcome != Outcome::Skipped && outcome != Outcome::Missed &&
        !getsAnotherAttempt(*held.job, held.run, outcome)) {
        tell(held, outcome);
    }
}

void Pinger::tell(const HeldRun& held, Outcome outcome) {
    const Run& run = held.run;
    const QString firing = run.firing.isEmpty() ? run.id : run.firing;
    const int parts = run.part.isEmpty() ? 1 : QJsonDocument::fromJson(held.record)[u"parts"].toInt();
    const char* const event = outcome == Outcome::Running     ? "start"
                              : outcome == Outcome::Succeeded ? "success"
                                                              : "fail";
    if (!(parts > 1 ? notePart_({run.job, firing, parts, run.part, outcome})
                    : ping(held.job, firing, event))) {
        ++dropped_;
        log::warning("cannot ping: too many pings are unanswered", {{"job", run.job}});
    }
}

bool Pinger::ping(const JobPtr& job, const QString& firing, const QString& event) {
    if (pending_.contains(firing)) {
        pending_[firing].append(event);
    } else if (pending_.size() < mostPingsAtOnce) {
        pending_.insert(firing, {event});
        spawn(sendInOrder(firing, job));
    } else {
        return false;
    }
    return true;
}

Task<> Pinger::sendInOrder(QString firing, JobPtr job) {
    while (!pending_[firing].isEmpty()) {
        run::HttpResponse response;
        try {
            const run::HttpRequest request = pingRequest(*job, firing, pending_[firing].takeFirst());
            response = co_await http_.send(request, 10s);
        } catch (const Error& error) {
            response.error = error.message();
        }
        if (!response.isSuccess()) {
            log::warning("cannot ping", {{"job", job->name}, {"error", response.summary()}});
        }
    }
    pending_.remove(firing);
    if (isIdle()) {
        onIdle_();
    }
}

} // namespace solocron::node
