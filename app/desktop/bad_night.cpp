#include "app/desktop/bad_night.h"

#include "base/log.h"

#include <QTimer>

namespace solocron::desktop {
namespace {

constexpr Duration timeToDeath = 6s;

Task<> setOff(client::Console* console, QString job, Demand demand) {
    try {
        co_await console->trigger(job, demand);
    } catch (const Error& error) {
        log::warning("the demo could not trigger a job", {{"job", job}, {"reason", error.message()}});
    }
}

} // namespace

BadNight::BadNight(const client::Connection& connection, ui::NodeProcess& doomed)
    : doomed_(doomed),
      demands_{{"fetch-sales", {}}, {"sync-crm", {.params = {{"account", "globex"}}}}, {"train-model", {}}},
      watcher_(std::make_unique<client::Watcher>(connection)) {
    connect(watcher_.get(), &client::Watcher::updated, this, &BadNight::take);
}

void BadNight::take(const client::Update& update) {
    for (const client::JobStatus& job : update.jobs) {
        if (job.eligibleNodes == 0 || !demands_.contains(job.name)) {
            continue;
        }
        spawn(setOff(&watcher_->console(), job.name, demands_.take(job.name)));
        if (demands_.isEmpty()) {
            QTimer::singleShot(timeToDeath, this, [this] {
                doomed_.kill();
                watcher_.reset();
            });
        }
    }
}

} // namespace solocron::desktop
