#include "schedule/shift.h"

#include "schedule/zone.h"

#include <algorithm>
#include <bit>

namespace solocron {
namespace {

Bits allDaysOf(std::chrono::year_month month) {
    return bitsFromTo(1, unsigned((month / std::chrono::last).day()));
}

qint64 localTimeAt(qint64 at, const Zone& zone) {
    return at + std::prev(std::ranges::upper_bound(zone.periods, at, {}, &ZonePeriod::start))->offset;
}

/// The first pass of a repeated time, and the end of the gap for one that is skipped.
qint64 whenClockReaches(qint64 local, const Zone& zone) {
    auto period = zone.periods.begin();
    while (period + 1 != zone.periods.end() && local - period->offset >= period[1].start) {
        ++period;
    }
    return std::max(local - period->offset, period->start);
}

} // namespace

DayShifter::DayShifter(const Cron* cron, const Exclusions& exclusions, Shift shift)
    : cron_(cron), exclusions_(exclusions), step_(shift == Shift::Before ? -1 : 1) {}

Bits DayShifter::firingDays(std::chrono::year_month month, Bits candidates) {
    Bits days = 0;
    for (Bits open = candidates & allDaysOf(month) & ~find(month).excluded; open != 0; open &= open - 1) {
        const int day = std::countr_zero(open);
        days |= hasFirings(month / day) ? bit(day) : 0;
    }
    return days;
}

qint64 DayShifter::landingOf(qint64 at, const Zone& zone) {
    const qint64 local = localTimeAt(at, zone);
    const std::chrono::sys_days day(std::chrono::days(floorDivide(local, dayMs)));
    for (int distance = 0; distance <= longestMoveDays; ++distance) {
        if (!has(&Month::excluded, day + distance * step_)) {
            return distance == 0 ? at : whenClockReaches(local + distance * step_.count() * dayMs, zone);
        }
    }
    return at;
}

bool DayShifter::losesEveryFiringOf(std::chrono::year_month month) {
    const auto [excluded, matched] = find(month);
    return matched != 0 && (matched & ~excluded) == 0 && excluded != allDaysOf(month);
}

const DayShifter::Month& DayShifter::find(std::chrono::year_month month) {
    const auto [known, isNew] = months_.try_emplace(month);
    if (isNew) {
        const std::array<Bits, 32> patterns = exclusions_.patternsIn(month);
        const qint64 dayBefore = std::chrono::sys_days(month / 1).time_since_epoch().count() - 1;
        for (Bits days = allDaysOf(month); days != 0; days &= days - 1) {
            const int day = std::countr_zero(days);
            const bool isExcluded = exclusions_.coversDay(dayBefore + day) || coverWholeDay(patterns.at(day));
            known->second.excluded |= isExcluded ? bit(day) : 0;
        }
        known->second.matched = cron_ != nullptr ? cron_->daysIn(month) : 0;
    }
    return known->second;
}

bool DayShifter::has(Bits Month::* days, std::chrono::year_month_day date) {
    return (find(date.year() / date.month()).*days & bit(unsigned(date.day()))) != 0;
}

bool DayShifter::coverWholeDay(Bits patterns) {
    const auto [known, isNew] = coverWholeDay_.try_emplace(patterns);
    if (isNew) {
        known->second = patterns != 0 && exclusions_.openSpans(patterns).empty();
    }
    return known->second;
}

/// Every day of a cron expression has the same times, so firings that meet are one by themselves.
bool DayShifter::hasFirings(std::chrono::sys_days openDay) {
    for (int distance = 0; distance <= longestMoveDays; ++distance) {
        const std::chrono::sys_days origin = openDay - distance * step_;
        if (distance > 0 && !has(&Month::excluded, origin)) {
            return false;
        }
        if (has(&Month::matched, origin)) {
            return true;
        }
    }
    return false;
}

} // namespace solocron
