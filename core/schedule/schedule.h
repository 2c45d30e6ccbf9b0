#pragma once

#include "base/time.h"

#include <QStringList>

#include <memory>
#include <optional>

namespace solocron {

enum class Dialect { Unix, Spring, Quartz };

/// Reads `unix`, `spring` or `quartz`. Throws InputError.
Dialect parseDialect(const QString& name);

/// A run of consecutive firings.
struct Stretch {
    Instant first;
    Instant last;
    qint64 count = 0;
};

/// When a job fires, within the years 1970 to 2399. Immutable, and cheap to copy.
class Schedule {
public:
    /// A schedule that never fires.
    Schedule() = default;

    /// Reads cron, a macro, `@every` or `@at`. With no dialect, the expression's shape decides.
    /// Throws InputError, naming the field or the zone.
    static Schedule parse(const QString& expression, std::optional<Dialect> dialect = {},
                          const QString& zone = "UTC");

    /// This schedule without the firings that fall on these dates (`2027-12-25`, or a range with `..`) or
    /// match these cron expressions, in its zone and before any delay. Throws InputError.
    Schedule excluding(const QStringList& exclusions) const;
    /// This schedule with every firing later by `offset`.
    Schedule delayedBy(Duration offset) const;

    /// The first firing strictly after `after`.
    std::optional<Instant> next(Instant after) const;
    /// The last firing at or before `until`.
    std::optional<Instant> previous(Instant until) const;
    /// The firings from `from` to `until`, both included. Quick even for years of every second.
    std::optional<Stretch> between(Instant from, Instant until) const;

    /// In words: "Every day at 02:30".
    QString describe() const;
    /// What is legal but probably not meant.
    QStringList warnings() const;
    /// Whether it names hours of the day, so that it matters which zone is meant.
    bool dependsOnZone() const;

private:
    struct Rule;
    explicit Schedule(Rule rule);

    std::shared_ptr<const Rule> rule_;
};

} // namespace solocron
