#pragma once

#include <QString>

#include <chrono>

namespace solocron {

using namespace std::chrono_literals;

using Duration = std::chrono::milliseconds;

/// A point on Redis's clock, or on the calendar.
using Instant = std::chrono::sys_time<Duration>;

/// CLOCK_BOOTTIME: never set, and counts through a suspend. All local deadlines use it.
struct BootClock {
    using duration = std::chrono::nanoseconds;
    using time_point = std::chrono::time_point<BootClock>;
    static time_point now();
};
using BootTime = BootClock::time_point;

constexpr qint64 epochMs(Instant instant) {
    return instant.time_since_epoch().count();
}

constexpr Instant fromEpochMs(qint64 ms) {
    return Instant(Duration(ms));
}

/// This machine's wall clock, for display and defaults. It never decides what is due.
Instant wallClock();

/// RFC 3339 in UTC, with milliseconds only where there are some: 2027-01-15T09:00:00Z.
QString formatScheduled(Instant instant);

/// RFC 3339 in UTC, always with milliseconds: 2027-01-15T09:00:00.004Z.
QString formatMeasured(Instant instant);

} // namespace solocron
