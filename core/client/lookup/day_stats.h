#pragma once

#include "job/run.h"

#include <QJsonObject>

#include <array>

namespace solocron::client {

/// What became of one job's runs and firings on one UTC day.
struct DayStats {
    static constexpr int daysKept = 90;
    static constexpr std::array outcomes{Outcome::Succeeded, Outcome::Failed, Outcome::TimedOut,
                                         Outcome::Cancelled, Outcome::Lost,   Outcome::Skipped,
                                         Outcome::Missed};

    QString job;
    /// Its first instant.
    Instant day;
    /// In the order of `outcomes`.
    std::array<qint64, outcomes.size()> counts{};
    /// Of the runs that started and whose end is known. `longest` is exact; the others are within 5%, or 1
    /// ms.
    std::optional<Duration> median;
    std::optional<Duration> p95;
    std::optional<Duration> longest;

    /// As 2027-01-15.
    QString date() const { return formatScheduled(day).left(10); }
};

QJsonObject dayStatsToJson(const DayStats& stats);

} // namespace solocron::client
