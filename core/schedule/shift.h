#pragma once

#include "schedule/exclusions.h"

#include <map>

namespace solocron {

struct Zone;

/// Moves firings off excluded days: those of which the exclusions leave nothing. All days are local.
class DayShifter {
public:
    /// A firing with no open day this near is left out.
    static constexpr int longestMoveDays = 366;

    /// `cron` may be null, for a schedule with a single firing. Both must outlive this object.
    DayShifter(const Cron* cron, const Exclusions& exclusions, Shift shift);

    /// Those of the month's `candidates` that are open and have firings, their own or moved ones.
    Bits firingDays(std::chrono::year_month month, Bits candidates);
    /// Where a single firing lands. It stays if its day is open, or if no day within reach is.
    qint64 landingOf(qint64 at, const Zone& zone);
    /// Whether the month has open days, and yet all that the expression matches in it are excluded.
    bool losesEveryFiringOf(std::chrono::year_month month);

private:
    struct Month {
        Bits excluded = 0;
        Bits matched = 0;
    };

    const Month& find(std::chrono::year_month month);
    bool has(Bits Month::* days, std::chrono::year_month_day date);
    bool coverWholeDay(Bits patterns);
    bool hasFirings(std::chrono::sys_days openDay);

    const Cron* cron_;
    const Exclusions& exclusions_;
    /// The way that a firing moves.
    std::chrono::days step_;
    std::map<std::chrono::year_month, Month> months_;
    std::map<Bits, bool> coverWholeDay_;
};

} // namespace solocron
