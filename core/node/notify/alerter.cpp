#include "node/notify/alerter.h"

#include "base/log.h"
#include "node/notify/pinger.h"
#include "store/records.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace solocron::node {
namespace {

constexpr size_t mostRowsInExchange = 100;
constexpr size_t mostPartNotes = 10'000;
/// An alert waits this long for its run's output to reach Redis.
constexpr Duration outputPatience = 5s;

template <typename Row>
std::vector<Row> firstRowsOf(const std::deque<Row>& rows) {
    return {rows.begin(), rows.begin() + std::ptrdiff_t(std::min(rows.size(), mostRowsInExchange))};
}

void logFailure(const store::AlertReport& report) {
    using enum store::Attempt::Result;
    const auto& [alert, attempt, label, address] = report;
    if (attempt.result == Failed || attempt.result == Refused) {
        const char* const message = alert.place() == "ping" ? "cannot ping"
                                    : attempt.result == Failed
                                        ? "cannot notify; it will be tried again"
                                        : "cannot notify; the target refuses the alert";
        log::warning(message, {{"job", alert.owner()}, {"target", label}, {"error", attempt.error}});
    }
}

} // namespace

Alerter::Alerter(Link& link, const JobBook& book)
    : link_(link), book_(book),
      duty_(link, [this] { return link_.phase.isJoined(); }, [this] { return exchange(); }) {}

TextMap Alerter::setClusterTargets(QList<NotifySpec> targets) {
    clusterTargets_ = std::move(targets);
    TextMap events;
    for (const NotifySpec& target : std::as_const(clusterTargets_)) {
        QString& words = events[addressOf(target)];
        words = (words + ' ' + target.on.join(' ')).trimmed();
    }
    return events;
}

bool Alerter::notePart(store::PartNote note) {
    if (parts_.size() >= mostPartNotes) {
        return false;
    }
    parts_.push_back(std::move(note));
    duty_.runSoon();
    return true;
}

Task<> Alerter::exchange() {
    const store::AlertExchange asked{firstRowsOf(reports_), firstRowsOf(parts_), skip_};
    const store::DueAlerts due = co_await store::exchangeAlerts(&link_.session, asked);
    for (const store::AlertReport& report : asked.reports) {
        held_.remove(report.alert.channel);
        reports_.pop_front();
    }
    parts_.erase(parts_.begin(), parts_.begin() + std::ssize(asked.parts));
    for (const store::Alert& alert : due.alerts) {
        accept(alert);
    }
    skip_ = due.skip.value_or(0);
    hasMore_ = due.skip.has_value();
    if (hasMore_ || !reports_.empty() || !parts_.empty()) {
        duty_.runSoon();
    }
}

void Alerter::accept(const store::Alert& alert) {
    if (held_.contains(alert.channel)) {
        return;
    }
    held_.insert(alert.channel);
    const EntryPtr entry = book_.find(alert.owner());
    const JobPtr job = entry && entry->job()->digest == alert.digest ? entry->job() : nullptr;
    if (job && alert.place() == "ping") {
        acceptPing(alert, job);
    } else if (const std::optional<Delivery> delivery = deliveryOf(alert, job)) {
        outbox_.add(delivery->report.address,
                    {.send = [this, delivery](const Courier::Done& done) { spawn(send(*delivery, done)); },
                     .report = reporter(delivery->report),
                     .isOld = link_.now() - delivery->notice.at > 10s});
    } else {
        // The node's files have changed, and Redis is about to hear of it.
        reporter({alert})({.wait = 1s});
    }
}

std::optional<Alerter::Delivery> Alerter::deliveryOf(const store::Alert& alert, const JobPtr& job) const {
    const bool isForCluster = alert.owner() == store::allJobs;
    const QList<NotifySpec> targets = isForCluster ? clusterTargets_
                                      : job        ? job->notify
                                                   : QList<NotifySpec>();
    const qsizetype index = isForCluster
                                ? std::ranges::find(targets, alert.place(), addressOf) - targets.begin()
                                : std::max(alert.place().toInt(), 1) - 1;
    if (index >= targets.size()) {
        return {};
    }
    const QString label = labelOf(isForCluster ? "cluster.notify" : "notify", targets, index);
    return Delivery{.report = {.alert = alert, .label = label, .address = addressOf(targets[index])},
                    .target = targets[index],
                    .job = job,
                    .notice = parseNotice(alert.json, link_.options.space, job ? job->name : QString(),
                                          job ? job->overdueAfter : std::nullopt)};
}

void Alerter::acceptPing(const store::Alert& alert, const JobPtr& job) {
    const QJsonObject ping = QJsonDocument::fromJson(alert.json).object();
    const auto compose = [job, ping] {
        return Message(pingRequest(*job, ping[u"firing"].toString(), ping[u"event"].toString()));
    };
    outbox_.add(alert.channel, {.send = [this, compose](const Courier::Done& done) { send(compose, done); },
                                .report = reporter({.alert = alert, .label = "ping"})});
}

Task<> Alerter::send(Delivery delivery, Courier::Done done) {
    Notice& notice = delivery.notice;
    if (delivery.target.tail > 0 && notice.run && notice.run->startedAt && notice.event != "recovered") {
        store::StoredOutput output;
        try {
            output = co_await store::readOutput(&link_.bulkStore, *notice.run);
        } catch (const Error&) {
            // The alert matters more than its output. Other duties report the trouble with Redis.
            output = {};
        }
        if (output.isArriving && link_.now() - notice.at < outputPatience) {
            done({.wait = 500ms});
            co_return;
        }
        notice.output = lastLines(output, delivery.target.tail);
    }
    send([&] { return messageFor(delivery.target, notice, delivery.job.get()); }, done);
}

void Alerter::send(const std::function<Message()>& compose, const Courier::Done& done) {
    Message message;
    try {
        message = compose();
    } catch (const Error& error) {
        // Another node, or this one after a restart, may have the right variables.
        done({store::Attempt::Result::Failed, error.message()});
        return;
    }
    courier_.send(std::move(message), done);
}

Courier::Done Alerter::reporter(store::AlertReport report) {
    return [this, report = std::move(report)](const store::Attempt& attempt) {
        reports_.push_back(report);
        reports_.back().attempt = attempt;
        logFailure(reports_.back());
        duty_.runSoon();
    };
}

} // namespace solocron::node
