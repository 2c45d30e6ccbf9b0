#include "schedule/search.h"

#include "schedule/exclusions.h"
#include "schedule/shift.h"
#include "schedule/zone.h"

#include <bit>
#include <map>

namespace solocron {
namespace {

constexpr Span wholeDay{0, dayMs - 1};

std::chrono::year_month_day dateAt(qint64 local) {
    return std::chrono::sys_days(std::chrono::days(floorDivide(local, dayMs)));
}

/// Walks the zone's periods, within each its months, and within each the days that can have firings.
class FiringSearch {
public:
    FiringSearch(const Timetable& timetable, Want want)
        : timetable_(timetable), cron_(std::get_if<Cron>(&timetable.times)), want_(want) {
        if (cron_ && timetable.exclusions && timetable.shift != Shift::None) {
            shifter_.emplace(cron_, *timetable.exclusions, timetable.shift);
        }
    }

    Tally inZone(Span span) {
        const auto& periods = timetable_.zone->periods;
        Tally found;
        auto period = std::prev(std::ranges::upper_bound(periods, span.from, {}, &ZonePeriod::start));
        for (; period != periods.end() && period->start <= span.until && !isEnough(found); ++period) {
            const qint64 end = period + 1 == periods.end() ? span.until : period[1].start - 1;
            const qint64 offsetBefore = period == periods.begin() ? period->offset : period[-1].offset;
            found.append(inPeriod(span.within({period->start, end}), *period, offsetBefore));
        }
        return found;
    }

private:
    bool isEnough(const Tally& found) const { return want_ == Want::First && found.count > 0; }

    /// A fixed time fires on the first pass of a repeated time, and once for all that a gap held.
    Tally inPeriod(Span span, ZonePeriod period, qint64 offsetBefore) {
        offset_ = period.offset;
        Span local = span.shifted(offset_);
        Tally found;
        if (cron_ && !cron_->followsRealTime) {
            const Span gap{period.start + offsetBefore, period.start + offset_};
            if (span.from == period.start && !gap.isEmpty() && onLocalClock(gap).count > 0) {
                found = {gap.until, gap.until, 1};
                ++local.from;
            }
            local.from = std::max(local.from, gap.from);
        }
        found.append(onLocalClock(local));
        return found.shifted(-offset_);
    }

    Tally onLocalClock(Span span) {
        Tally found;
        const auto start = dateAt(span.from);
        for (auto month = start.year() / start.month(); !isEnough(found); month += std::chrono::months(1)) {
            const qint64 monthStart = epochMs(std::chrono::sys_days(month / 1));
            if (span.isEmpty() || monthStart > span.until) {
                break;
            }
            found.append(inMonth(month, monthStart, span));
        }
        return found;
    }

    Tally inMonth(std::chrono::year_month month, qint64 monthStart, Span span) {
        const Span reach = span.shifted(-monthStart).within({0, 31 * dayMs - 1});
        Bits days = daysWithTimes(month, bitsFromTo(reach.from / dayMs + 1, reach.until / dayMs + 1));
        const Exclusions* exclusions = days != 0 ? timetable_.exclusions.get() : nullptr;
        const auto patterns = exclusions ? exclusions->patternsIn(month) : std::array<Bits, 32>{};
        Tally found;
        for (; days != 0 && !isEnough(found); days &= days - 1) {
            const int day = std::countr_zero(days);
            midnight_ = monthStart + (day - 1) * dayMs;
            if (!exclusions || !exclusions->coversDay(midnight_ / dayMs)) {
                found.append(
                    inDay(span.shifted(-midnight_).within(wholeDay), patterns[day]).shifted(midnight_));
            }
        }
        return found;
    }

    Bits daysWithTimes(std::chrono::year_month month, Bits among) {
        if (shifter_) {
            return shifter_->firingDays(month, among);
        }
        return among &
               (cron_ ? cron_->daysIn(month) : bitsFromTo(1, unsigned((month / std::chrono::last).day())));
    }

    /// Whole days with the same exclusions and phase are alike, so each kind is worked out once.
    Tally inDay(Span span, Bits patterns) {
        if (patterns == 0) {
            return timesIn(span);
        }
        if (span != wholeDay) {
            return inOpenSpans(span, patterns);
        }
        const auto [day, isNew] = knownDays_.try_emplace({patterns, cron_ ? 0 : localInterval().origin});
        if (isNew) {
            day->second = inOpenSpans(span, patterns);
        }
        return day->second;
    }

    Tally inOpenSpans(Span span, Bits patterns) {
        Tally found;
        const std::vector<Span>& open = openSpans(patterns);
        auto each = std::ranges::lower_bound(open, span.from, {}, &Span::until);
        for (; each != open.end() && each->from <= span.until && !isEnough(found); ++each) {
            found.append(timesIn(span.within(*each)));
        }
        return found;
    }

    const std::vector<Span>& openSpans(Bits patterns) {
        constexpr size_t mostKept = 32;
        if (!knownSpans_.contains(patterns)) {
            if (knownSpans_.size() == mostKept) {
                knownSpans_.clear();
            }
            knownSpans_[patterns] = timetable_.exclusions->openSpans(patterns);
        }
        return knownSpans_[patterns];
    }

    Tally timesIn(Span span) const { return cron_ ? cron_->timesIn(span) : localInterval().timesIn(span); }

    /// The interval as seen from the current day's midnight.
    Interval localInterval() const {
        const auto [period, origin] = std::get<Interval>(timetable_.times);
        return {period, (origin + offset_ - midnight_) % period};
    }

    const Timetable& timetable_;
    const Cron* cron_;
    Want want_;
    std::optional<DayShifter> shifter_;
    qint64 offset_ = 0;
    qint64 midnight_ = 0;
    std::map<Bits, std::vector<Span>> knownSpans_;
    std::map<std::pair<Bits, qint64>, Tally> knownDays_;
};

} // namespace

Tally Interval::timesIn(Span span) const {
    const qint64 first = floorDivide(span.from - origin - 1, period) + 1;
    const qint64 last = floorDivide(span.until - origin, period);
    return {origin + first * period, origin + last * period, std::max<qint64>(last - first + 1, 0)};
}

Tally findFirings(const Timetable& timetable, Span span, Want want) {
    span = span.within({0, calendarEndMs});
    if (span.isEmpty()) {
        return {};
    }
    if (const auto* interval = std::get_if<Interval>(&timetable.times); interval && !timetable.exclusions) {
        return interval->timesIn(span);
    }
    return FiringSearch(timetable, want).inZone(span);
}

} // namespace solocron
