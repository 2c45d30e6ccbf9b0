#include "node/dispatch/catch_up.h"

#include "store/session/policy.h"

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

/// The firing at or before the cursor that it stands for. It is an earlier one if the rules of the job's time
/// zone have changed since the cursor was set. Offsets change by quarters of an hour, and the nearest firing
/// is the one meant.
std::optional<Instant> firingMeantBy(const Schedule& schedule, Instant cursor) {
    const std::optional<Instant> before = schedule.previous(cursor);
    const std::optional<Instant> after = schedule.next(cursor);
    const bool isMeant =
        before && (cursor - *before) % 15min == 0ms && (!after || cursor - *before <= *after - cursor);
    return isMeant ? before : std::nullopt;
}

/// See lib/fixed_delay.lua. Redis knows no exclusions, so a cursor that a run's end has put in one is moved
/// on.
store::Claim claimAfterDelay(const JobPtr& job, Instant cursor, Instant now) {
    const std::optional<Instant> allowed = job->schedule.allowedFrom(cursor);
    if (allowed != cursor) {
        return {job, cursor, {cursor, cursor, 0}, false, allowed};
    }
    return {job, cursor, {cursor, cursor, 1}, true, job->schedule.afterRun(now)};
}

} // namespace

std::optional<Stretch> firingsOvertaken(const Job& job, Instant cursor, Instant now) {
    // A cursor that is ahead of the next firing is also what a step back of Redis's clock leaves. Only a
    // schedule with fixed hours has the gaps over which a change of rules can carry a firing.
    if (!job.schedule.dependsOnZone() || job.schedule.next(now).value_or(cursor) >= cursor) {
        return {};
    }
    const std::optional<Instant> meant = firingMeantBy(job.schedule, cursor);
    return meant ? job.schedule.between(now + 1ms, *meant - 1ms) : std::nullopt;
}

std::optional<store::Claim> onlyClaimFor(const JobPtr& job, Instant cursor, Instant now) {
    if (job->schedule.fixedDelay()) {
        return claimAfterDelay(job, cursor, now);
    }
    const std::optional<Instant> first = job->schedule.next(cursor - 1ms);
    if (first != cursor) {
        // A firing that was moved later runs at its new time, and one that was moved earlier at the cursor.
        const bool hasFiring = firingMeantBy(job->schedule, cursor).has_value();
        const bool isToRun =
            hasFiring && (job->catchUp == CatchUp::All || first.value_or(Instant::max()) > now);
        return store::Claim{job, cursor, {cursor, cursor, hasFiring ? 1 : 0}, isToRun, first};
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
