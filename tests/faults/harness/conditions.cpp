#include "faults/harness/conditions.h"

namespace solocron::faults {
namespace {

constexpr Duration claimsWait = 5s;
/// What a node with a good link is given to hear of a change, and to put back what it knows.
constexpr Duration timeToHear = 1500ms;
constexpr Duration timeToReadQueues = 2500ms;
constexpr Duration timeToReport = 3s;
/// What nodes are given to recover from one loss and be ready for the next.
constexpr Duration timeToRecover = 10s;
/// What a node is given to read a changed file and scan its cursors again, though it may be frozen meanwhile.
constexpr Duration timeToReload = 8s;
/// A process is seen to be gone a little after it has signed off.
constexpr Duration timeToExit = 300ms;
/// What a thawed node is given to stop a request or a callback.
constexpr Duration timeToStop = 500ms;
/// How long the others count a silent node as live.
constexpr Duration timeToBeMissed = 5s;

bool meets(const Event& event, Instant from, Instant to) {
    return event.from <= to && from <= event.to;
}

} // namespace

Conditions::Conditions(const History& history)
    : jobs_(history.jobs), redisTime_(history), faults_(history.all("fault")), losses_(history.all("loss")),
      restarts_(history.all("restart")), impairments_(history.all("impaired")),
      recoveries_(history.all("recover")), refusals_(history.all("refusing")) {
    for (const Event& life : history.all("life")) {
        lives_.insert(life.kind, life);
    }
    std::ranges::copy_if(history.starts, std::back_inserter(rerunnable_),
                         [&](const Start& start) { return history.jobs[start.job].rerunsLost; });
}

std::vector<Event> Conditions::lossesBetween(RedisTime::Span written, Instant needed) const {
    std::vector<Event> found;
    std::ranges::copy_if(losses_, std::back_inserter(found), [&](const Event& loss) {
        return loss.since <= written.latest && written.earliest <= loss.to && loss.from <= needed;
    });
    return found;
}

QString Conditions::forRepeat(const Start& first, Instant again) const {
    for (const Event& loss : lossesBetween(redisTime_.claimOf(first), again)) {
        if (loss.detail != detail::claimsKept && lives_.value(first.life).to <= loss.to + timeToExit) {
            return "only_witness_gone";
        }
        if (mayBeRerunAgain(first, loss) && wasLastReleaseAlive(loss.to, again)) {
            return "rerun_beside_last_release";
        }
    }
    return {};
}

bool Conditions::mayBeRerunAgain(const Start& rerun, const Event& loss) const {
    const auto isAbandonedCause = [&](const Start& start) {
        return start.job == rerun.job && start.scheduledAt == rerun.scheduledAt &&
               start.attempt + 1 == rerun.attempt && !couldReportBack(lives_.value(start.life), loss);
    };
    return loss.since != Instant() && std::ranges::any_of(rerunnable_, isAbandonedCause);
}

QString Conditions::forOverlap(const Start& holder, const Start& intruder) const {
    for (const Event& loss : lossesBetween(redisTime_.claimOf(holder), intruder.at)) {
        if (wasNewcomerFirst(loss)) {
            return "newcomer_first";
        }
        if (intruder.at >= loss.from + claimsWait && !couldReportBack(lives_.value(holder.life), loss)) {
            return "holder_out_of_touch";
        }
    }
    return forEndedLease(holder, intruder);
}

QString Conditions::forEndedLease(const Start& one, const Start& other) const {
    const bool isOlder = one.token < other.token;
    const Start& older = isOlder ? one : other;
    const Start& newer = isOlder ? other : one;
    const JobSpec job = jobs_[older.job];
    const Event life = lives_.value(older.life);
    const Instant claimed = redisTime_.claimOf(older).earliest;
    const Instant met = std::max(one.at, other.at);

    // A node stops trusting a lease a tenth before its end. In touch, it renews long before half is gone.
    const Instant lastRenewal = std::max(claimed, met - job.lease);
    const Duration spare = wasInTouch(life, lastRenewal, met) ? job.lease / 2 : job.lease / 10;
    if (redisTime_.skipped(lastRenewal, met) > spare) {
        return "clock_ended_lease";
    }
    const auto isFreezeThen = [&](const Event& impaired) {
        return impaired.detail == detail::frozen && impaired.subject == life.subject &&
               meets(impaired, met - timeToStop, met);
    };
    const bool hadRunOut = redisTime_.reachedBy(newer.at) >= redisTime_.reachedBy(claimed) + job.lease;
    if (job.action != Action::Command && hadRunOut && std::ranges::any_of(impairments_, isFreezeThen)) {
        return "frozen_and_unkillable";
    }
    return {};
}

QString Conditions::forChangedParts(const Start& older, const Start& newer) const {
    const Instant claimed = redisTime_.claimOf(older).earliest;
    return wasLastReleaseAlive(claimed - timeToBeMissed, newer.at) ? "parts_changed_beside_last_release" : "";
}

QString Conditions::forPause(const Event& pause, const Start& start) const {
    for (const Event& loss : lossesBetween({pause.since, pause.since}, start.at)) {
        const auto couldPutItBack = [&](const Event& life) {
            return wasInTouch(life, loss.from - timeToHear, loss.from - 1ms) && couldReportBack(life, loss);
        };
        if (wasNewcomerFirst(loss)) {
            return "newcomer_first";
        }
        if (pause.from > loss.from - timeToHear || std::ranges::none_of(lives_, couldPutItBack)) {
            return "pause_known_to_nobody";
        }
    }
    return {};
}

QString Conditions::forGap(const QString& job, Instant firing) const {
    for (const Event& loss : losses_) {
        const bool wasOverdue = loss.cursor <= firing && redisTime_.when(firing).earliest <= loss.from;
        if (wasOverdue && wasReloadedByLastRelease(job, loss)) {
            return "reload_beside_last_release";
        }
        if (loss.since != Instant() || firing < loss.cursor) {
            continue;
        }
        // The job has a cursor again once any node that has the job has been in touch.
        Instant definedBy = Instant::max();
        bool wasKnown = false;
        for (const Event& life : lives_) {
            if (hasJob(life, job)) {
                definedBy = std::min(definedBy, firstInTouch(life, loss.to + 1ms, timeToReport));
                wasKnown = wasKnown || (life.from < loss.from && couldReportBack(life, loss));
            }
        }
        if (redisTime_.when(firing).earliest > std::max(definedBy, loss.to + 2 * claimsWait)) {
            continue;
        }
        if (wasNewcomerFirst(loss)) {
            return "newcomer_first";
        }
        if (!wasKnown) {
            return "cursor_known_to_nobody";
        }
    }
    return {};
}

QString Conditions::forVanished(const Record& open, size_t era, const Start* start) const {
    if (era >= losses_.size()) {
        return {};
    }
    const Event& loss = losses_[era];
    if (open.outcome == "queued") {
        return start == nullptr ? forVanishedFromQueue(open, loss) : "";
    }
    // Nothing shows whether the node ever heard of a claim that it did not start.
    if (start == nullptr) {
        return "open_at_loss";
    }
    const Instant ended = std::max(loss.to + 1ms, start->at + jobs_[open.job].length);
    const bool couldReport = firstInTouch(lives_.value(start->life), ended, claimsWait) != Instant::max();
    return couldReport || loss.detail == detail::claimsKept ? "" : "open_at_loss";
}

QString Conditions::forVanishedFromQueue(const Record& queued, const Event& loss) const {
    const auto couldPutItBack = [&](const Event& life) {
        return hasJob(life, queued.job) && wasInTouch(life, loss.from - timeToReadQueues, loss.from - 1ms) &&
               couldReportBack(life, loss);
    };
    const auto isAnotherNearby = [&](const Event& other) {
        return other.from != loss.from && meets(other, loss.from - timeToRecover, loss.to + timeToRecover);
    };
    const bool wasUnknown = redisTime_.when(queued.madeAt()).latest > loss.from - timeToReadQueues ||
                            std::ranges::none_of(lives_, couldPutItBack) ||
                            std::ranges::any_of(losses_, isAnotherNearby) ||
                            std::ranges::any_of(restarts_, isAnotherNearby) ||
                            wasLastReleaseAlive(loss.from - timeToBeMissed, loss.to + claimsWait);
    return wasUnknown ? "queued_known_to_nobody" : "";
}

bool Conditions::wasRefusing(const Record& record) const {
    const Instant due = redisTime_.when(record.first).earliest;
    // A node's idea of Redis's time, which ends a record, errs behind.
    const Instant ended = redisTime_.when(record.finishedAt).latest + 1s;
    return std::ranges::any_of(refusals_, [&](const Event& refusal) { return meets(refusal, due, ended); });
}

bool Conditions::wasNewcomerFirst(const Event& loss) const {
    const auto next =
        std::ranges::find_if(losses_, [&](const Event& other) { return other.from > loss.from; });
    const auto isItsRecovery = [&](const Event& recovery) {
        const Instant at = redisTime_.when(recovery.from).earliest;
        return at >= loss.from && (next == losses_.end() || at < next->from);
    };
    const auto isNewcomer = [&](const Event& life) {
        return life.since < loss.to + claimsWait && life.from >= loss.from && life.to >= loss.from;
    };
    return loss.since == Instant() && std::ranges::none_of(recoveries_, isItsRecovery) &&
           std::ranges::any_of(lives_, isNewcomer);
}

bool Conditions::wasLastReleaseAlive(Instant from, Instant to) const {
    return std::ranges::any_of(lives_, [&](const Event& life) {
        return life.detail == detail::lastRelease && life.since <= to && from <= life.to;
    });
}

bool Conditions::wasReloadedByLastRelease(const QString& job, const Event& loss) const {
    const JobSpec spec = jobs_[job];
    return std::ranges::any_of(faults_, [&](const Event& fault) {
        const bool changesJob = (fault.kind == "redefine" && spec.changesParts) ||
                                (fault.kind == "reload" && (spec.changesParts || spec.isReworded));
        const auto outlivesBoth = [&](const Event& life) {
            return life.detail == detail::lastRelease && life.subject == fault.subject && hasJob(life, job) &&
                   life.since <= fault.to && loss.to <= life.to;
        };
        return changesJob && meets(fault, loss.from - timeToReload, loss.to) &&
               std::ranges::any_of(lives_, outlivesBoth);
    });
}

bool Conditions::hasJob(const Event& life, const QString& job) const {
    return (life.detail == detail::embedded) == (jobs_[job].action == Action::Callback);
}

bool Conditions::wasInTouch(const Event& life, Instant from, Instant to) const {
    return life.from <= from && to <= life.to &&
           std::ranges::none_of(impairments_, [&](const Event& impaired) {
               return meets(impaired, from, to) &&
                      (impaired.subject == life.subject || impaired.subject == "redis");
           });
}

bool Conditions::couldReportBack(const Event& life, const Event& loss) const {
    return wasInTouch(life, loss.to + 1ms, loss.to + timeToReport);
}

Instant Conditions::firstInTouch(const Event& life, Instant from, Duration length) const {
    for (Instant time = std::max(from, life.from); time + length <= life.to; time += 500ms) {
        if (wasInTouch(life, time, time + length)) {
            return time + length;
        }
    }
    return Instant::max();
}

} // namespace solocron::faults
