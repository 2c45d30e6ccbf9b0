#include "api/routes/backend.h"

namespace solocron::api {

Backend::Backend(client::Connection connection) : connection_(std::move(connection)), reader_(connection_) {
    tidying_.callOnTimeout([this] {
        std::erase_if(actors_, [](const auto& actor) {
            return actor.second.console.use_count() == 1 && BootClock::now() - actor.second.usedAt > 1min;
        });
    });
    tidying_.start(10s);
}

std::shared_ptr<client::Console> Backend::actingAs(const QString& name) {
    if (!actors_.contains(name)) {
        client::Connection named = connection_;
        named.by = name;
        actors_.emplace(name, Actor{std::make_shared<client::Console>(named)});
    }
    Actor& actor = actors_.at(name);
    actor.usedAt = BootClock::now();
    return actor.console;
}

void Backend::remember(const Run& run) {
    origins_.insert(run.id, new Origin{run.job, client::firingOf(run)});
}

std::optional<Backend::Origin> Backend::originOf(const QString& runId) const {
    const Origin* origin = origins_.object(runId);
    return origin == nullptr ? std::nullopt : std::optional(*origin);
}

Task<bool> Backend::rest(Duration length, BootTime until) {
    const auto left = std::chrono::ceil<Duration>(until - BootClock::now());
    if (waitsAreOver_ || left <= 0ms) {
        co_return false;
    }
    co_await sleeper_.sleep(std::min(length, left));
    co_return true;
}

void Backend::endWaits() {
    waitsAreOver_ = true;
    sleeper_.wake();
}

void Backend::close() {
    sleeper_.close();
    reader_.close();
    for (const auto& [name, actor] : actors_) {
        actor.console->close();
    }
}

} // namespace solocron::api
