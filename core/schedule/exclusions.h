#pragma once

#include "schedule/cron.h"
#include "schedule/schedule.h"

#include <QStringList>

#include <vector>

namespace solocron {

/// The local dates and times at which a schedule does not fire.
class Exclusions {
public:
    static constexpr size_t mostPatterns = 16;
    static constexpr size_t mostDates = 10'000;

    /// Takes a date, a range of dates or a cron expression. Throws InputError.
    void add(const QString& text, std::optional<Dialect> dialect);

    /// Whether a date covers this day, counted from 1970.
    bool coversDay(qint64 day) const;
    /// For each day of the month, which of the cron expressions apply to it.
    std::array<Bits, 32> patternsIn(std::chrono::year_month month) const;
    /// What these cron expressions leave of a day, counted from its midnight.
    std::vector<Span> openSpans(Bits patterns) const;

    QString describe() const;

private:
    void addDates(Span days);
    Bits closedSeconds(Bits patterns, int hour, int minute) const;

    QStringList texts_;
    /// Days since 1970, in order and not overlapping.
    std::vector<Span> dates_;
    std::vector<Cron> patterns_;
};

} // namespace solocron
