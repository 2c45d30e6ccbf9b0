#include "schedule/schedule.h"

#include "base/error.h"
#include "schedule/cron_parser.h"
#include "schedule/describe.h"
#include "schedule/duration.h"
#include "schedule/exclusions.h"
#include "schedule/search.h"
#include "schedule/wording.h"
#include "schedule/zone.h"

namespace solocron {

struct Schedule::Rule {
    Timetable timetable;
    std::optional<Dialect> dialect;
    qint64 delay = 0;
    QStringList warnings;

    Tally find(Span span, Want want) const {
        return findFirings(timetable, span.shifted(-delay), want).shifted(delay);
    }
};

namespace {

constexpr Duration shortestInterval = 100ms;
constexpr qsizetype longestExpression = 1000;
/// `@at` is an interval that is too long to come round again.
constexpr qint64 onceOnly = calendarEndMs + 1;

/// Leaves room for arithmetic, whatever a caller passes.
qint64 boundedMs(Instant instant) {
    return std::clamp(epochMs(instant), -calendarEndMs, 2 * calendarEndMs);
}

void checkLength(const QString& expression) {
    if (expression.size() > longestExpression) {
        throw InputError(QString("the expression is longer than %1 characters").arg(longestExpression));
    }
}

Interval readEvery(const QString& text) {
    const Duration period = parseDuration(text);
    if (period < shortestInterval) {
        throw InputError("@every needs at least " + formatDuration(shortestInterval));
    }
    return {period.count(), 0};
}

Interval readAt(const QString& text) {
    const qint64 at = epochMs(parseInstant(text));
    if (at < 0 || at > calendarEndMs) {
        throw InputError("@at needs a time in the years 1970 to 2399");
    }
    return {onceOnly, at};
}

std::variant<Cron, Interval> readTimes(const QString& text, std::optional<Dialect> dialect,
                                       QStringList& warnings) {
    const QString word = text.left(text.indexOf(' ')).toLower();
    if (word == "@every" || word == "@at") {
        const QString argument = text.mid(word.size() + 1);
        return word == "@at" ? readAt(argument) : readEvery(argument);
    }
    const ParsedCron parsed = parseCron(text, dialect);
    warnings = parsed.warnings;
    return parsed.cron;
}

QString describeTimes(const std::variant<Cron, Interval>& times) {
    if (const auto* cron = std::get_if<Cron>(&times)) {
        return describeCron(*cron);
    }
    const auto [period, origin] = std::get<Interval>(times);
    return period == onceOnly ? "Once, at " + formatScheduled(fromEpochMs(origin))
                              : describeInterval(Duration(period));
}

} // namespace

Dialect parseDialect(const QString& name) {
    const qsizetype index = QStringList{"unix", "spring", "quartz"}.indexOf(name.trimmed().toLower());
    if (index < 0) {
        throw InputError("unknown dialect " + inQuotes(name) + "; use unix, spring or quartz");
    }
    return Dialect(index);
}

Schedule::Schedule(Rule rule) : rule_(std::make_shared<Rule>(std::move(rule))) {}

Schedule Schedule::parse(const QString& expression, std::optional<Dialect> dialect, const QString& zone) {
    checkLength(expression);
    Rule rule{.dialect = dialect};
    rule.timetable.times = readTimes(expression.simplified(), dialect, rule.warnings);
    rule.timetable.zone = &loadZone(zone);
    return Schedule(std::move(rule));
}

Schedule Schedule::excluding(const QStringList& exclusions) const {
    if (!rule_ || exclusions.isEmpty()) {
        return *this;
    }
    Rule rule = *rule_;
    Exclusions all = rule.timetable.exclusions ? *rule.timetable.exclusions : Exclusions();
    for (const QString& text : exclusions) {
        checkLength(text);
        all.add(text, rule.dialect);
    }
    rule.timetable.exclusions = std::make_shared<Exclusions>(std::move(all));
    return Schedule(std::move(rule));
}

Schedule Schedule::delayedBy(Duration offset) const {
    if (!rule_ || offset == 0ms) {
        return *this;
    }
    Rule rule = *rule_;
    rule.delay += offset.count();
    return Schedule(std::move(rule));
}

std::optional<Instant> Schedule::next(Instant after) const {
    const Tally found = rule_ ? rule_->find({boundedMs(after) + 1, 2 * calendarEndMs}, Want::First) : Tally();
    return found.count > 0 ? std::optional(fromEpochMs(found.first)) : std::nullopt;
}

std::optional<Instant> Schedule::previous(Instant until) const {
    qint64 end = boundedMs(until);
    for (qint64 reach = 60 * secondMs; rule_ && end >= 0; end -= reach + 1, reach *= 8) {
        if (const Tally found = rule_->find({end - reach, end}, Want::All); found.count > 0) {
            return fromEpochMs(found.last);
        }
    }
    return {};
}

std::optional<Stretch> Schedule::between(Instant from, Instant until) const {
    const Tally found = rule_ ? rule_->find({boundedMs(from), boundedMs(until)}, Want::All) : Tally();
    if (found.count == 0) {
        return {};
    }
    return Stretch{fromEpochMs(found.first), fromEpochMs(found.last), found.count};
}

QString Schedule::describe() const {
    if (!rule_) {
        return "When triggered";
    }
    QString words = describeTimes(rule_->timetable.times);
    if (rule_->timetable.exclusions) {
        words += ", except " + rule_->timetable.exclusions->describe();
    }
    return rule_->delay == 0 ? words : words + ", delayed by " + formatDuration(Duration(rule_->delay));
}

QStringList Schedule::warnings() const {
    QStringList warnings = rule_ ? rule_->warnings : QStringList();
    if (rule_ && !next(Instant::min())) {
        warnings += "the schedule never fires";
    }
    return warnings;
}

bool Schedule::dependsOnZone() const {
    const Cron* cron = rule_ ? std::get_if<Cron>(&rule_->timetable.times) : nullptr;
    return cron && cron->hasFixedHour;
}

} // namespace solocron
