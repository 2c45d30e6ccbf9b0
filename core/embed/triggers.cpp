#include "embed/triggers.h"

#include "embed/boundary.h"
#include "job/parameters.h"

namespace solocron::embed {
namespace {

Demand demandFrom(const TriggerOptions& options) {
    Demand demand{.in = options.in};
    for (const auto& [name, value] : options.params) {
        demand.params.insert(fromUtf8(name), fromUtf8(value));
    }
    if (options.at) {
        demand.at = std::chrono::ceil<Duration>(*options.at);
    }
    if (!options.key.empty()) {
        demand.key = fromUtf8(options.key);
    }
    return demand;
}

/// A job that Redis does not know is the caller's slip.
template <typename Result>
Task<> keepResult(Task<Result> call, Result* result) {
    try {
        *result = co_await call;
    } catch (const store::Refusal& refusal) {
        if (refusal.kind() == store::Refusal::Kind::Unknown) {
            throw InputError(refusal.message());
        }
        throw;
    }
}

} // namespace

Triggers::Triggers(const node::Options& options) {
    thread_.call([&] {
        store_.emplace(options.redis, options.space);
        operations_.emplace(*store_, QString(), 10s);
        sender_.emplace(*store_, *operations_);
    });
}

Triggers::~Triggers() {
    thread_.call([this] {
        store_->redis().close();
        sender_.reset();
        operations_.reset();
        store_.reset();
    });
}

std::vector<TriggeredRun> Triggers::trigger(const QString& job, std::span<const TriggerOptions> runs) {
    std::vector<Demand> demands;
    demands.reserve(runs.size());
    std::ranges::transform(runs, std::back_inserter(demands), demandFrom);
    std::vector<store::Triggered> answers;
    thread_.await([&] { return keepResult(sender_->trigger(job, std::move(demands)), &answers); });

    std::vector<TriggeredRun> triggered;
    triggered.reserve(answers.size());
    for (const store::Triggered& answer : answers) {
        const Run& run = answer.runs.at(0);
        triggered.push_back({run.id.toStdString(), answer.isNew, run.scheduledAt});
    }
    return triggered;
}

bool Triggers::cancel(const QString& job, const QString& key) {
    checkRunKey(key);
    store::Operations::Cancelled cancelled;
    thread_.await([&] { return keepResult(operations_->cancelByKey(job, key), &cancelled); });
    return cancelled.dropped > 0 || !cancelled.running.empty();
}

} // namespace solocron::embed
