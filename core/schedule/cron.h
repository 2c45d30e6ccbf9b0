#pragma once

#include "schedule/tally.h"

#include <bitset>

namespace solocron {

/// A set of small numbers: bit n stands for n.
using Bits = quint64;

constexpr Bits bit(qint64 n) {
    return Bits(1) << n;
}

constexpr Bits bitsFromTo(qint64 first, qint64 last) {
    return (bit(last + 1) - 1) & ~(bit(first) - 1);
}

/// The day-of-month field. It matches a day that any of its members does.
struct MonthDays {
    static constexpr Bits all = bitsFromTo(1, 31);

    quint32 plain = 0;
    /// L and L-n, by n.
    quint32 beforeLast = 0;
    /// nW, by n.
    quint32 nearest = 0;
    /// LW and L-nW, by n.
    quint32 nearestBeforeLast = 0;
};

/// The day-of-week field, with Sunday as 0. It matches a day that any of its members does.
struct WeekDays {
    static constexpr Bits all = bitsFromTo(0, 6);

    quint8 plain = 0;
    /// dL, by d.
    quint8 last = 0;
    /// d#n, by d, at index n - 1.
    std::array<quint8, 5> nth{};

    bool operator==(const WeekDays&) const = default;
};

/// What a cron expression matches on a local clock. It knows no dialect and no zone.
struct Cron {
    static constexpr int firstYear = 1970;
    static constexpr int lastYear = 2199;

    Bits seconds = 0;
    Bits minutes = 0;
    Bits hours = 0;
    Bits months = 0;
    /// Counted from firstYear. Empty: every year.
    std::bitset<lastYear - firstYear + 1> years;
    MonthDays monthDays;
    WeekDays weekDays;
    /// Whether one of the two day fields is enough.
    bool eitherDay = false;
    /// Whether it follows real time through a clock change, and is not fixed to the local clock.
    bool followsRealTime = false;
    bool hasFixedHour = false;

    Bits daysIn(std::chrono::year_month month) const;
    /// The matches in a span of one day, counted from its midnight.
    Tally timesIn(Span span) const;
};

} // namespace solocron
