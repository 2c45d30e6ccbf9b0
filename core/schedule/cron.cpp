#include "schedule/cron.h"

#include <bit>

namespace solocron {
namespace {

struct MonthShape {
    int length;
    int firstWeekday;

    explicit MonthShape(std::chrono::year_month month)
        : length(int(unsigned((month / std::chrono::last).day()))),
          firstWeekday(int(std::chrono::weekday(month / 1).c_encoding())) {}

    int weekdayOf(int day) const { return (firstWeekday + day - 1) % 7; }
    Bits day(int number) const { return number >= 1 && number <= length ? bit(number) : 0; }

    /// The nearest of Monday to Friday that is in this month.
    Bits weekdayNearest(int number) const {
        if (day(number) == 0) {
            return 0;
        }
        switch (weekdayOf(number)) {
        case 6:
            return bit(number == 1 ? 3 : number - 1);
        case 0:
            return bit(number == length ? number - 2 : number + 1);
        default:
            return bit(number);
        }
    }
};

Bits unionOver(Bits numbers, auto daysFor) {
    Bits days = 0;
    for (; numbers != 0; numbers &= numbers - 1) {
        days |= daysFor(std::countr_zero(numbers));
    }
    return days;
}

Bits matchingDays(const MonthDays& field, const MonthShape& month) {
    return field.plain | unionOver(field.beforeLast, [&](int n) { return month.day(month.length - n); }) |
           unionOver(field.nearest, [&](int n) { return month.weekdayNearest(n); }) |
           unionOver(field.nearestBeforeLast, [&](int n) { return month.weekdayNearest(month.length - n); });
}

Bits matchingDays(const WeekDays& field, const MonthShape& month) {
    const auto daysOn = [&](Bits weekdays) {
        constexpr Bits everySeventh = bit(0) | bit(7) | bit(14) | bit(21) | bit(28) | bit(35);
        return (weekdays * everySeventh) >> month.firstWeekday << 1;
    };
    Bits days = daysOn(field.plain) | (daysOn(field.last) & bitsFromTo(month.length - 6, month.length));
    for (int week = 0; week < 5; ++week) {
        days |= daysOn(field.nth[week]) & bitsFromTo(week * 7 + 1, week * 7 + 7);
    }
    return days;
}

qint64 membersBelow(Bits set, qint64 limit) {
    return std::popcount(set & (bit(limit) - 1));
}

qint64 memberAt(Bits set, qint64 index) {
    for (; index > 0; --index) {
        set &= set - 1;
    }
    return std::countr_zero(set);
}

/// How many of a day's matches come before this second of it.
qint64 matchesBefore(const Cron& cron, qint64 second) {
    const qint64 hour = second / 3600;
    const qint64 minute = second / 60 % 60;
    const bool inHour = (cron.hours & bit(hour)) != 0;
    const bool inMinute = inHour && (cron.minutes & bit(minute)) != 0;
    const qint64 minutes = membersBelow(cron.hours, hour) * std::popcount(cron.minutes) +
                           (inHour ? membersBelow(cron.minutes, minute) : 0);
    return minutes * std::popcount(cron.seconds) + (inMinute ? membersBelow(cron.seconds, second % 60) : 0);
}

/// The second of the day on which its match of this index falls.
qint64 matchAt(const Cron& cron, qint64 index) {
    const int perMinute = std::popcount(cron.seconds);
    const int perHour = std::popcount(cron.minutes) * perMinute;
    return memberAt(cron.hours, index / perHour) * 3600 +
           memberAt(cron.minutes, index % perHour / perMinute) * 60 +
           memberAt(cron.seconds, index % perMinute);
}

} // namespace

Bits Cron::daysIn(std::chrono::year_month month) const {
    const int year = int(month.year());
    const bool inYear = years.none() || (year >= firstYear && year <= lastYear && years[year - firstYear]);
    if (!inYear || (months & bit(unsigned(month.month()))) == 0) {
        return 0;
    }
    const MonthShape shape(month);
    const Bits byDate = matchingDays(monthDays, shape);
    const Bits byWeekday = matchingDays(weekDays, shape);
    return (eitherDay ? byDate | byWeekday : byDate & byWeekday) & bitsFromTo(1, shape.length);
}

Tally Cron::timesIn(Span span) const {
    const qint64 begin = matchesBefore(*this, (span.from + secondMs - 1) / secondMs);
    const qint64 end = matchesBefore(*this, span.until / secondMs + 1);
    if (begin >= end) {
        return {};
    }
    return {matchAt(*this, begin) * secondMs, matchAt(*this, end - 1) * secondMs, end - begin};
}

} // namespace solocron
