#include "client/console.h"

#include "client/context.h"
#include "client/diagnosis/judgement.h"
#include "job/parameters.h"
#include "store/demand_sender.h"
#include "store/reading/delayed_runs.h"

namespace solocron::client {

Task<std::vector<Run>> Console::trigger(QString job, bool force) {
    return trigger(std::move(job), Demand{.force = force});
}

Task<std::vector<Run>> Console::trigger(QString job, Demand demand) {
    const store::JobRecord record = co_await context_->requireJob(job);
    if (demand.params.isEmpty() && !demand.at && !demand.in && !demand.key) {
        const JobPtr definition = statusFrom(record).definition;
        const TextMap defaults = withDefaultValues(*definition, checkedParameters(*definition, {}));
        std::vector<Run> runs = co_await context_->operations.trigger(job, demand.force);
        for (Run& run : runs) {
            run.params = defaults;
        }
        co_return runs;
    }
    store::DemandSender sender(context_->store, context_->operations);
    const std::vector<Demand> demands{demand};
    std::vector<store::Triggered> answers = co_await sender.trigger(job, demands);
    co_return std::move(answers.front().runs);
}

Task<std::vector<Run>> Console::delayedRuns(QStringList jobs, Instant until, int limit) {
    store::Store* const data = &context_->store;
    const std::vector<store::DelayedRun> delayed =
        co_await store::readDelayedRuns(&data->redis(), &data->keys(), jobs, until, limit);
    std::vector<Run> runs;
    for (const store::DelayedRun& each : delayed) {
        if (std::optional<Run> run = store::parseRun(each.record)) {
            runs.push_back(std::move(*run));
        }
    }
    co_return runs;
}

} // namespace solocron::client
