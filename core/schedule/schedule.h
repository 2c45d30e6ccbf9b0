#pragma once

#include "base/time.h"

#include <QStringList>

#include <memory>
#include <optional>

namespace solocron {

enum class Dialect { Unix, Spring, Quartz };

/// The way that a firing on an excluded day moves.
enum class Shift { None, Before, After };

/// Reads `unix`, `spring` or `quartz`. Throws InputError.
Dialect parseDialect(const QString& name);

/// A run of consecutive firings.
struct Stretch {
    Instant first;
    Instant last;
    qint64 count = 0;
};

/// When a job fires, within the years 1970 to 2399. Immutable, and cheap to copy.
///
/// With `@delay`, runs decide when it fires. Then `next`, `previous` and `between` find nothing, and `first`,
/// `afterRun` and `allowedFrom` give its firings.
class Schedule {
public:
    /// A schedule that never fires.
    Schedule() = default;

    /// Reads cron, a macro, `@every`, `@at` or `@delay`. With no dialect, the expression's shape decides.
    /// Throws InputError, naming the field or the zone.
    static Schedule parse(const QString& expression, std::optional<Dialect> dialect = {},
                          const QString& zone = "UTC");

    /// This schedule without the firings that fall on these dates (`2027-12-25`, or a range with `..`) or
    /// match these cron expressions, in its zone and before any delay. Throws InputError.
    Schedule excluding(const QStringList& exclusions) const;
    /// This schedule with the firings of wholly excluded days moved to the same time on the nearest other
    /// day, before any delay. It comes after `excluding`. Throws InputError for `@every` and `@delay`.
    Schedule shifted(Shift shift) const;
    /// This schedule with every firing later by `offset`; with `@delay`, only the first.
    Schedule delayedBy(Duration offset) const;

    /// The first firing strictly after `after`.
    std::optional<Instant> next(Instant after) const;
    /// The last firing at or before `until`.
    std::optional<Instant> previous(Instant until) const;
    /// The firings from `from` to `until`, both included. Quick even for years of every second.
    std::optional<Stretch> between(Instant from, Instant until) const;

    /// The first firing of a job that is new at `now`.
    std::optional<Instant> first(Instant now) const;
    /// The length that `@delay` gives; nothing for other schedules.
    std::optional<Duration> fixedDelay() const;
    /// With `@delay`: the firing that follows a run that ended then.
    std::optional<Instant> afterRun(Instant end) const;
    /// With `@delay`: the first moment from this one on that is not excluded.
    std::optional<Instant> allowedFrom(Instant from) const;

    /// In words: "Every day at 02:30".
    QString describe() const;
    /// What is legal but probably not meant.
    QStringList warnings() const;
    /// The first month, in the two years from `now`, that has no firing only because its day is excluded.
    std::optional<std::chrono::year_month> monthLostToExclusion(Instant now) const;
    /// Whether it names hours of the day, so that it matters which zone is meant.
    bool dependsOnZone() const;

private:
    struct Rule;
    explicit Schedule(Rule rule);

    std::shared_ptr<const Rule> rule_;
};

} // namespace solocron
