#pragma once

#include "schedule/cron.h"
#include "schedule/schedule.h"

#include <memory>
#include <variant>

namespace solocron {

class Exclusions;
struct Zone;

/// Every `period` before and after `origin`, in milliseconds of UTC.
struct Interval {
    qint64 period = 0;
    qint64 origin = 0;

    Tally timesIn(Span span) const;
};

/// Everything that decides which instants are firings.
struct Timetable {
    std::variant<Cron, Interval> times;
    const Zone* zone = nullptr;
    std::shared_ptr<const Exclusions> exclusions;
    /// It moves only the days of a cron expression.
    Shift shift = Shift::None;
};

/// With First, the search stops early, and only the tally's `first` is right.
enum class Want { First, All };

/// The firings in a span of UTC. It costs a step for each day that has any, not for each firing.
Tally findFirings(const Timetable& timetable, Span span, Want want);

} // namespace solocron
