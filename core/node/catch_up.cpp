#include "node/catch_up.h"

#include "store/policy.h"

namespace solocron::node {
namespace {

/// Of the firings due, the first that is to run. Redis still refuses it if it is too late.
Instant firstToRun(const Job& job, Instant first, Instant now) {
    const Instant latest = job.schedule.previous(now).value_or(first);
    if (job.catchUp == CatchUp::Latest) {
        return latest;
    }
    const Instant oldestAllowed = job.schedule.next(now - store::lateLimit(job) - 1ms).value_or(latest);
    return std::max(first, std::min(oldestAllowed, latest));
}

} // namespace

std::vector<store::Claim> claimsFor(const JobPtr& job, Instant cursor, Instant now,
                                    std::optional<Instant> splitAt) {
    const Schedule& schedule = job->schedule;
    const std::optional<Instant> first = schedule.next(cursor - 1ms);
    if (!first || *first > now) {
        return {{job, cursor, {cursor, cursor, 0}, false, first}};
    }
    const std::optional<Instant> second = schedule.next(*first);
    const Instant toRun = second && *second <= now ? firstToRun(*job, *first, now) : *first;
    if (toRun <= *first) {
        return {{job, cursor, {*first, *first, 1}, true, second}};
    }

    const Instant end = splitAt > first ? std::min(toRun, *splitAt) : toRun;
    const Stretch passed = schedule.between(*first, end - 1ms).value();
    const std::optional<Instant> afterPassed = schedule.next(passed.last);
    std::vector<store::Claim> claims{{job, cursor, passed, false, afterPassed}};
    if (afterPassed == toRun) {
        claims.push_back({job, toRun, {toRun, toRun, 1}, true, schedule.next(toRun)});
    }
    return claims;
}

} // namespace solocron::node
