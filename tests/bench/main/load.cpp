#include "bench/main/audit.h"
#include "bench/main/meter.h"
#include "bench/main/modes.h"
#include "store/reading/queries.h"

#include <cmath>

namespace solocron::bench {
namespace {

/// How long after the window a firing may still start, as for the other schedulers.
constexpr double grace = 3;
constexpr double auditAllowance = 1.5;

/// The jobs of one namespace.
struct Share {
    QString space;
    JobGroup group;
};

std::vector<Share> startShares(Testbed& testbed, const Plan& plan, const QString& schedule) {
    std::vector<Share> shares;
    for (int index = 0; index < plan.namespaces; ++index) {
        const int count = (plan.jobs + index) / plan.namespaces;
        const Share share{testbed.space(index), jobsOfKind(plan.job, "j", count, schedule)};
        testbed.startEmbeddedNodes(plan.nodes, share.space, {share.group}, plan.nodeProgram);
        shares.push_back(share);
    }
    testbed.awaitReady();
    for (const Share& share : plan.judgesHealth ? std::vector<Share>() : shares) {
        // Heartbeats then never say that judging is due.
        store::Store store({.url = testbed.url()}, share.space);
        blockOn(store.redis().call(store::commandOn("HSET", store.keys().meta(), {"examine_after", "9e15"})));
    }
    return shares;
}

Window windowAfterWarmUp(const Plan& plan) {
    const auto begin = qint64(std::ceil(now() + std::max<double>(plan.warmup, 0.3)));
    return {begin, begin + plan.seconds};
}

QJsonValue perRun(qint64 amount, const Tally& tally) {
    const qint64 runs = tally.lateness.count();
    return runs == 0 ? QJsonValue() : rounded(double(amount) / double(runs), 3);
}

QJsonObject startsAndAudit(Testbed& testbed, const std::vector<Share>& shares, Tally& tally) {
    Audit audit(testbed.url(), tally.window, now() + auditAllowance);
    for (const auto& [space, group] : shares) {
        audit.check(space, group.prefix, tally.read(testbed.startFiles(space, group), group.count));
    }
    return audit.toJson();
}

} // namespace

QJsonObject load(const Plan& plan) {
    const double launched = now();
    Testbed testbed(plan.cluster);
    Meter meter(testbed);
    const std::vector<Share> shares = startShares(testbed, plan, everySecond);
    QJsonObject result{{"job", plan.job.c_str()},
                       {"namespaces", plan.namespaces},
                       {"cluster", plan.cluster},
                       {"ready_s", rounded(now() - launched, 2)}};

    const Window window = windowAfterWarmUp(plan);
    const Cost cost = meter.measure(window, plan.sampleEvery);
    Tally tally{window, double(window.end) + grace};
    sleepUntil(tally.cutoff);
    testbed.stopNodes();

    result["accounting"] = startsAndAudit(testbed, shares, tally);
    merge(result, tally.toJson(plan.jobs));
    merge(result, cost.fields);
    result["redis_us_per_run"] = perRun(cost.redisMicroseconds, tally);
    result["nodes_us_per_run"] = perRun(cost.nodesMicroseconds, tally);
    result["redis_commands_per_run"] = perRun(cost.redisCommands, tally);
    result["scripts_per_run"] = perRun(cost.scripts, tally);
    result["overhead_s"] = rounded(now() - launched - plan.warmup - plan.seconds, 1);
    if (plan.sampleEvery > 0) {
        result["memory"] = cost.memory;
    }
    return result;
}

QJsonObject idle(const Plan& plan) {
    Testbed testbed;
    Meter meter(testbed);
    const Share share = startShares(testbed, plan, dailyIn(12)).front();
    QJsonObject result = meter.measure(windowAfterWarmUp(plan)).fields;
    testbed.stopNodes();
    Tally tally;
    tally.read(testbed.startFiles(share.space, share.group), plan.jobs);
    result["firings"] = tally.starts;
    return result;
}

} // namespace solocron::bench
