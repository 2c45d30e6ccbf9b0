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

store::Claim claimToRun(const JobPtr& job, Instant firing) {
    return {job, firing, {firing, firing, 1}, true, job->schedule.next(firing)};
}

} // namespace

std::optional<store::Claim> onlyClaimFor(const JobPtr& job, Instant cursor, Instant now) {
    const std::optional<Instant> first = job->schedule.next(cursor - 1ms);
    if (first != cursor) {
        return store::Claim{job, cursor, {cursor, cursor, 0}, false, first};
    }
    store::Claim claim = claimToRun(job, cursor);
    return claim.next && *claim.next <= now ? std::nullopt : std::optional(std::move(claim));
}

std::vector<store::Claim> claimsFor(const JobPtr& job, Instant cursor, Instant now,
                                    std::optional<Instant> splitAt) {
    if (const auto claim = onlyClaimFor(job, cursor, now)) {
        return {*claim};
    }
    const Instant toRun = firstToRun(*job, cursor, now);
    if (toRun == cursor) {
        return {claimToRun(job, cursor)};
    }
    const Schedule& schedule = job->schedule;
    const Instant end = splitAt > cursor ? std::min(toRun, *splitAt) : toRun;
    const Stretch passed = schedule.between(cursor, end - 1ms).value();
    const std::optional<Instant> afterPassed = schedule.next(passed.last);
    std::vector<store::Claim> claims{{job, cursor, passed, false, afterPassed}};
    if (afterPassed == toRun) {
        claims.push_back(claimToRun(job, toRun));
    }
    return claims;
}

} // namespace solocron::node
