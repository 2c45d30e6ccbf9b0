#pragma once

#include "base/time.h"

namespace solocron {

// The search for firings counts in milliseconds since 1970, on the UTC clock or on a local one.
inline constexpr qint64 secondMs = 1000;
inline constexpr qint64 dayMs = 86'400 * secondMs;

/// The last millisecond of 2399. cctz lists a zone's changes for 400 years ahead.
inline constexpr qint64 calendarEndMs = epochMs(std::chrono::sys_days(std::chrono::year(2400) / 1 / 1)) - 1;

/// Division that rounds down, for a positive divisor.
constexpr qint64 floorDivide(qint64 value, qint64 divisor) {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// Both ends are included.
struct Span {
    qint64 from = 0;
    qint64 until = 0;

    Span shifted(qint64 by) const { return {from + by, until + by}; }
    Span within(Span other) const { return {std::max(from, other.from), std::min(until, other.until)}; }
    bool isEmpty() const { return from > until; }
    bool operator==(const Span&) const = default;
};

/// The firings in a span. `first` and `last` mean nothing while `count` is 0.
struct Tally {
    qint64 first = 0;
    qint64 last = 0;
    qint64 count = 0;

    Tally shifted(qint64 by) const { return {first + by, last + by, count}; }

    void append(const Tally& later) {
        if (later.count > 0) {
            *this = {count > 0 ? first : later.first, later.last, count + later.count};
        }
    }
};

} // namespace solocron
