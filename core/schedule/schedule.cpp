#include "schedule/schedule.h"

#include "base/error.h"
#include "schedule/cron_parser.h"
#include "schedule/describe.h"
#include "schedule/duration.h"
#include "schedule/exclusions.h"
#include "schedule/foreign_syntax.h"
#include "schedule/search.h"
#include "schedule/shift.h"
#include "schedule/wording.h"
#include "schedule/zone.h"

namespace solocron {

struct Schedule::Rule {
    Timetable timetable;
    std::optional<Dialect> dialect;
    qint64 delay = 0;
    /// With this, the timetable has every millisecond at which a firing is allowed.
    std::optional<Duration> fixedDelay;
    QStringList warnings;

    Tally find(Span span, Want want) const {
        return fixedDelay ? Tally() : findFirings(timetable, span.shifted(-delay), want).shifted(delay);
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

Duration readLength(const QString& word, const QString& text) {
    const Duration length = parseDuration(text);
    if (length < shortestInterval) {
        throw InputError(word + " needs at least " + formatDuration(shortestInterval));
    }
    return length;
}

Interval readAt(const QString& text) {
    const qint64 at = epochMs(parseInstant(text));
    if (at < 0 || at > calendarEndMs) {
        throw InputError("@at needs a time in the years 1970 to 2399");
    }
    return {onceOnly, at};
}

ParsedCron readCron(const QString& text, std::optional<Dialect> dialect) {
    try {
        return parseCron(text, dialect);
    } catch (const InputError& error) {
        if (const QString advice = adviceOnForeignSyntax(text); !advice.isEmpty()) {
            throw InputError(dialect ? error.message() + "; with no dialect, " + advice : advice);
        }
        throw;
    }
}

QString describeTimes(const std::variant<Cron, Interval>& times) {
    if (const auto* cron = std::get_if<Cron>(&times)) {
        return describeCron(*cron);
    }
    const auto [period, origin] = std::get<Interval>(times);
    return period == onceOnly ? "Once, at " + formatScheduled(fromEpochMs(origin))
                              : describeInterval(Duration(period));
}

QString describeShift(Shift shift) {
    return shift == Shift::None ? QString()
                                : QString("; from an excluded day it moves to the nearest %1 one")
                                      .arg(shift == Shift::Before ? "earlier" : "later");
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
    const QString text = expression.simplified();
    const QString word = text.section(' ', 0, 0).toLower();
    const QString argument = text.mid(word.size() + 1);
    if (word == "@at") {
        rule.timetable.times = readAt(argument);
    } else if (word == "@every") {
        rule.timetable.times = Interval{readLength(word, argument).count(), 0};
    } else if (word == "@delay") {
        rule.fixedDelay = readLength(word, argument);
        rule.timetable.times = Interval{1, 0};
    } else {
        const ParsedCron parsed = readCron(text, dialect);
        rule.timetable.times = parsed.cron;
        rule.warnings = parsed.warnings;
    }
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

Schedule Schedule::shifted(Shift shift) const {
    if (!rule_ || !rule_->timetable.exclusions || shift == Shift::None) {
        return *this;
    }
    Rule rule = *rule_;
    Timetable& timetable = rule.timetable;
    if (auto* interval = std::get_if<Interval>(&timetable.times)) {
        if (interval->period != onceOnly) {
            throw InputError("@every and @delay have no time of day to keep; use a cron expression");
        }
        DayShifter shifter(nullptr, *timetable.exclusions, shift);
        const qint64 landing = shifter.landingOf(interval->origin, *timetable.zone);
        interval->origin = landing >= 0 && landing <= calendarEndMs ? landing : interval->origin;
    } else {
        timetable.shift = shift;
    }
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

std::optional<Instant> Schedule::first(Instant now) const {
    return fixedDelay() ? allowedFrom(now + Duration(rule_->delay)) : next(now);
}

std::optional<Duration> Schedule::fixedDelay() const {
    return rule_ ? rule_->fixedDelay : std::nullopt;
}

std::optional<Instant> Schedule::afterRun(Instant end) const {
    return fixedDelay() ? allowedFrom(end + *rule_->fixedDelay) : std::nullopt;
}

std::optional<Instant> Schedule::allowedFrom(Instant from) const {
    const Tally found =
        fixedDelay() ? findFirings(rule_->timetable, {boundedMs(from), calendarEndMs}, Want::First) : Tally();
    return found.count > 0 ? std::optional(fromEpochMs(found.first)) : std::nullopt;
}

QString Schedule::describe() const {
    if (!rule_) {
        return "When triggered";
    }
    QString words =
        rule_->fixedDelay ? describeFixedDelay(*rule_->fixedDelay) : describeTimes(rule_->timetable.times);
    if (rule_->timetable.exclusions) {
        words += ", except " + rule_->timetable.exclusions->describe();
    }
    if (rule_->delay != 0) {
        words += rule_->fixedDelay ? ", the first delayed by " : ", delayed by ";
        words += formatDuration(Duration(rule_->delay));
    }
    return words + describeShift(rule_->timetable.shift);
}

QStringList Schedule::warnings() const {
    QStringList warnings = rule_ ? rule_->warnings : QStringList();
    if (rule_ && !first(Instant::min())) {
        warnings += "the schedule never fires";
    }
    return warnings;
}

std::optional<std::chrono::year_month> Schedule::monthLostToExclusion(Instant now) const {
    const Cron* cron = rule_ ? std::get_if<Cron>(&rule_->timetable.times) : nullptr;
    if (cron == nullptr || !rule_->timetable.exclusions || rule_->timetable.shift != Shift::None) {
        return {};
    }
    DayShifter shifter(cron, *rule_->timetable.exclusions, Shift::None);
    const std::chrono::year_month_day today(std::chrono::sys_days(std::chrono::days(epochMs(now) / dayMs)));
    for (int ahead = 0; ahead < 24; ++ahead) {
        const auto month = today.year() / today.month() + std::chrono::months(ahead);
        if (shifter.losesEveryFiringOf(month)) {
            return month;
        }
    }
    return {};
}

bool Schedule::dependsOnZone() const {
    const Cron* cron = rule_ ? std::get_if<Cron>(&rule_->timetable.times) : nullptr;
    return cron && cron->hasFixedHour;
}

} // namespace solocron
