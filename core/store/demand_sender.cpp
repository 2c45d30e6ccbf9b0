#include "store/demand_sender.h"

#include "job/parameters.h"
#include "job/public_json.h"
#include "schedule/wording.h"
#include "store/reading/queries_pipeline.h"

#include <span>

namespace solocron::store {
namespace {

std::vector<Demand> checkedDemands(const Job& job, std::span<const Demand> demands) {
    std::vector<Demand> checked;
    checked.reserve(demands.size());
    for (const Demand& demand : demands) {
        checked.push_back(checkedDemand(job, demand));
    }
    return checked;
}

/// Nothing if one does not fit, which may only mean that the definition has changed.
std::optional<std::vector<Demand>> checkedIfAllFit(const JobPtr& job, std::span<const Demand> demands) {
    try {
        return job ? std::optional(checkedDemands(*job, demands)) : std::nullopt;
    } catch (const FieldError&) {
        return std::nullopt;
    }
}

} // namespace

Task<JobPtr> DemandSender::fetchDefinition(QString job) {
    const redis::Command command = commandOn("HMGET", store_.keys().job(job), {"digest", "definition"});
    const redis::Reply fields = co_await ask(&store_.redis(), command);
    if (fields[0].isNil()) {
        definitions_.remove(job);
        throw InputError(
            QString("there is no job %1 in the namespace %2").arg(inQuotes(job), store_.space()));
    }
    Job definition = jobFromPublicJson(job, fields[1].bytes);
    definition.digest = fields[0].text();
    co_return *definitions_.insert(job, std::make_shared<const Job>(std::move(definition)));
}

Task<std::vector<Triggered>> DemandSender::trigger(QString job, std::vector<Demand> demands) {
    std::vector<Triggered> answers;
    answers.reserve(demands.size());
    JobPtr definition = definitions_.value(job);
    std::optional<std::vector<Demand>> checked = checkedIfAllFit(definition, demands);
    for (size_t sent = 0; answers.size() < demands.size();) {
        if (!checked) {
            definition = co_await fetchDefinition(job);
            checked = checkedDemands(*definition, std::span(demands).subspan(answers.size()));
            sent = 0;
        }
        const std::span<const Demand> rest = std::span(*checked).subspan(sent);
        std::vector<Triggered> batch = co_await operations_.demand(definition, rest);
        if (batch.empty()) {
            checked.reset();
        }
        sent += batch.size();
        for (Triggered& answer : batch) {
            for (Run& run : answer.runs) {
                run.params = withDefaultValues(*definition, std::move(run.params));
            }
            answers.push_back(std::move(answer));
        }
    }
    co_return answers;
}

} // namespace solocron::store
