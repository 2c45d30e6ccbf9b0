#include "node/notify/alerter.h"

#include "base/log.h"
#include "job/placeholders.h"
#include "node/notify/alert_body.h"

namespace solocron::node {

Alerter::Alerter(Link& link, const JobBook& book)
    : link_(link), book_(book),
      duty_(link, [this] { return link_.phase.isJoined(); }, [this] { return exchange(); }) {}

Task<> Alerter::exchange() {
    constexpr int mostAtOnce = 20;
    const std::vector<store::Alert> tried = tried_;
    const auto due = co_await store::exchangeAlerts(&link_.session, tried, mostAtOnce - sending_);
    tried_.erase(tried_.begin(), tried_.begin() + std::ssize(tried));
    for (const store::Alert& alert : due) {
        // If this node's definition has no `notify`, the alert is left for another node to send.
        if (const EntryPtr entry = book_.find(alert.job); entry && !entry->job()->notify.isEmpty()) {
            spawn(deliver(alert, entry->job()));
        }
    }
}

Task<> Alerter::deliver(store::Alert alert, JobPtr job) {
    ++sending_;
    run::HttpResponse response;
    try {
        const run::HttpRequest request{.url = fillPlaceholders(job->notify.first().url),
                                       .method = "POST",
                                       .headers = {{"Content-Type", "application/json"}},
                                       .body = alertBody(link_.options.space, *job, alert.json),
                                       .proxy = fillPlaceholdersIfAny(job->notify.first().proxy)};
        response = co_await http_.send(request, 10s);
    } catch (const Error& error) {
        response.error = error.message();
    }
    --sending_;
    alert.isDelivered = response.isSuccess();
    if (!alert.isDelivered) {
        log::warning("cannot notify; it will be tried again",
                     {{"job", job->name}, {"error", response.summary()}});
    }
    tried_.push_back(alert);
    duty_.runSoon();
}

} // namespace solocron::node
