#include "faults/harness/conditions.h"

namespace solocron::faults {
namespace {

constexpr Duration claimsWait = 5s;
/// What a node with a good link is given to hear of a change, and to put back what it knows.
constexpr Duration timeToHear = 1500ms;
constexpr Duration timeToReport = 3s;
/// A process is seen to be gone a little after it has signed off.
constexpr Duration timeToExit = 300ms;

} // namespace

Conditions::Conditions(const History& history)
    : losses_(history.all("loss")), impairments_(history.all("impaired")),
      recoveries_(history.all("recover")) {
    for (const Event& life : history.all("life")) {
        lives_.insert(life.kind, life);
    }
}

std::vector<Event> Conditions::lossesBetween(Instant written, Instant needed) const {
    std::vector<Event> found;
    std::ranges::copy_if(losses_, std::back_inserter(found), [&](const Event& loss) {
        return loss.since <= written && written <= loss.to && loss.from <= needed;
    });
    return found;
}

QString Conditions::forRepeat(const Start& first, Instant again) const {
    for (const Event& loss : lossesBetween(first.claimedAt(), again)) {
        if (lives_.value(first.life).to <= loss.to + timeToExit) {
            return "only_witness_gone";
        }
    }
    return {};
}

QString Conditions::forOverlap(const Start& holder, const Start& intruder) const {
    for (const Event& loss : lossesBetween(holder.claimedAt(), intruder.at)) {
        if (wasNewcomerFirst(loss)) {
            return "newcomer_first";
        }
        if (intruder.at >= loss.from + claimsWait &&
            !wasInTouch(lives_.value(holder.life), loss.to + 1ms, loss.to + timeToReport)) {
            return "holder_out_of_touch";
        }
    }
    return {};
}

QString Conditions::forPause(const Event& pause, const Start& start) const {
    for (const Event& loss : lossesBetween(pause.since, start.at)) {
        const auto couldPutItBack = [&](const Event& life) {
            return wasInTouch(life, loss.from - timeToHear, loss.from - 1ms) &&
                   wasInTouch(life, loss.to + 1ms, loss.to + timeToReport);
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

QString Conditions::forGap(Instant firing) const {
    for (const Event& loss : losses_) {
        const auto couldPutItBack = [&](const Event& life) {
            return life.from < loss.from && wasInTouch(life, loss.to + 1ms, loss.to + timeToReport);
        };
        if (loss.since != Instant() || firing < loss.cursor || firing > loss.to + 2 * claimsWait) {
            continue;
        }
        if (wasNewcomerFirst(loss)) {
            return "newcomer_first";
        }
        if (std::ranges::none_of(lives_, couldPutItBack)) {
            return "cursor_known_to_nobody";
        }
    }
    return {};
}

bool Conditions::wasNewcomerFirst(const Event& loss) const {
    const auto next =
        std::ranges::find_if(losses_, [&](const Event& other) { return other.from > loss.from; });
    const auto isItsRecovery = [&](const Event& recovery) {
        return recovery.from >= loss.from && (next == losses_.end() || recovery.from < next->from);
    };
    const auto isNewcomer = [&](const Event& life) {
        return life.since < loss.to + claimsWait && life.from >= loss.from && life.to >= loss.from;
    };
    return loss.since == Instant() && std::ranges::none_of(recoveries_, isItsRecovery) &&
           std::ranges::any_of(lives_, isNewcomer);
}

bool Conditions::wasInTouch(const Event& life, Instant from, Instant to) const {
    return life.from <= from && to <= life.to &&
           std::ranges::none_of(impairments_, [&](const Event& impaired) {
               return (impaired.subject == life.subject || impaired.subject == "redis") &&
                      impaired.from <= to && from <= impaired.to;
           });
}

} // namespace solocron::faults
