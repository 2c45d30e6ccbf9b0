#include "client/times.h"

#include "base/error.h"
#include "schedule/duration.h"
#include "schedule/wording.h"
#include "schedule/zone.h"

#include <QDateTime>
#include <QRegularExpression>

#include <algorithm>
#include <ctime>

namespace solocron::client {
namespace {

std::optional<PersonalZone> zoneOfShownTimes;

/// The earliest instant at which the zone's clocks read `reading`, unless they skip it.
std::optional<Instant> whenClocksRead(Instant reading, const PersonalZone& zone) {
    for (const Instant nearby : {reading - 24h, reading + 24h}) {
        const Duration offset = zone.offsetAt(nearby);
        if (zone.offsetAt(reading - offset) == offset) {
            return reading - offset;
        }
    }
    return {};
}

/// The same, but a reading that the clocks skip is taken with the offset from before the change.
Instant whenClocksReach(Instant reading, const PersonalZone& zone) {
    return whenClocksRead(reading, zone).value_or(reading - zone.offsetAt(reading - 24h));
}

} // namespace

PersonalZone::PersonalZone(const QString& name)
    : named_(name.trimmed().compare("local", Qt::CaseInsensitive) == 0 ? nullptr : &loadZone(name)) {}

Duration PersonalZone::offsetAt(Instant instant) const {
    if (named_) {
        const auto& periods = named_->periods;
        const auto next = std::ranges::upper_bound(periods, epochMs(instant), {}, &ZonePeriod::start);
        return Duration((next == periods.begin() ? next : next - 1)->offset);
    }
    const std::time_t seconds = std::chrono::floor<std::chrono::seconds>(instant).time_since_epoch().count();
    std::tm local{};
    localtime_r(&seconds, &local);
    return std::chrono::seconds(local.tm_gmtoff);
}

QString PersonalZone::format(Instant instant) const {
    const auto offset = std::chrono::duration_cast<std::chrono::minutes>(offsetAt(instant));
    if (offset == 0min) {
        return formatScheduled(instant);
    }
    const auto minutes = static_cast<int>(std::chrono::abs(offset).count());
    return formatScheduled(instant + offset).chopped(1) +
           QString::asprintf("%c%02d:%02d", offset < 0min ? '-' : '+', minutes / 60, minutes % 60);
}

TypedTime::TypedTime(const QString& text, Looking looking) : text_(text), looking_(looking) {
    static const QRegularExpression withOffset(R"(^\d{4}-.*:\d\d(\.\d+)?(z|[+-]\d\d:\d\d)$)");
    const QString tidy = text.simplified().toLower();
    if (withOffset.match(tidy).hasMatch()) {
        instant_ = parseInstant(text);
    } else if (tidy != "now" && !readCalendar(tidy) && !readLength(tidy)) {
        throw InputError(inQuotes(text) + " is not a time; write it like 2027-01-15, \"2027-01-15 09:00\", " +
                         "09:00, 2027-01-15T09:00:00Z, " +
                         (looking == Looking::Back ? "yesterday or 2h" : "tomorrow or 2h"));
    }
}

bool TypedTime::readLength(const QString& tidy) {
    static const QRegularExpression shape(R"(^(in |\+)?([\d.]+ ?[a-z][\w. ]*?)( ago)?$)");
    const QRegularExpressionMatch match = shape.match(tidy);
    const bool isAhead = match.capturedLength(1) > 0;
    const bool isBack = match.capturedLength(3) > 0;
    if (!match.hasMatch() || (isAhead && isBack)) {
        return false;
    }
    const Duration length = parseDuration(match.captured(2));
    fromNow_ = isAhead || (!isBack && looking_ == Looking::Ahead) ? length : -length;
    return true;
}

bool TypedTime::readCalendar(const QString& tidy) {
    static const QRegularExpression shape(
        R"(^(?:(\d{4}-\d\d-\d\d|yesterday|today|tomorrow)(?:$|[ t](?=\d)))?(\d\d?:\d\d(?::\d\d(?:\.\d{1,9})?)?)?$)");
    static const QStringList nearDays{"yesterday", "today", "tomorrow"};
    const QRegularExpressionMatch match = shape.match(tidy);
    if (tidy.isEmpty() || !match.hasMatch()) {
        return false;
    }
    if (const QString day = match.captured(1); nearDays.contains(day)) {
        fromToday_ = std::chrono::days(nearDays.indexOf(day) - 1);
    } else if (!day.isEmpty()) {
        const QDate date = QDate::fromString(day, Qt::ISODate);
        if (!date.isValid()) {
            throw InputError(inQuotes(day) + " is not a day of the calendar");
        }
        date_ = std::chrono::sys_days(std::chrono::days(QDate(1970, 1, 1).daysTo(date)));
    }
    if (const QString clock = match.captured(2); !clock.isEmpty()) {
        const QTime time = QTime::fromString(clock[1] == ':' ? '0' + clock : clock, Qt::ISODateWithMs);
        if (!time.isValid() || clock.startsWith("24")) {
            throw InputError(inQuotes(clock) + " is not a time of day, from 00:00 to 23:59:59");
        }
        timeOfDay_ = Duration(time.msecsSinceStartOfDay());
    }
    return true;
}

Instant TypedTime::at(Instant now, const PersonalZone& zone) const {
    if (!date_ && !fromToday_ && !timeOfDay_) {
        return instant_.value_or(now + fromNow_);
    }
    const auto today = std::chrono::floor<std::chrono::days>(now + zone.offsetAt(now));
    Instant reading = date_.value_or(today + fromToday_.value_or(std::chrono::days(0)));
    if (!timeOfDay_) {
        return whenClocksReach(reading, zone);
    }
    reading += *timeOfDay_;
    if (!date_ && !fromToday_) {
        const Instant todays = whenClocksReach(reading, zone);
        if (looking_ == Looking::Back ? todays > now : todays < now) {
            reading += looking_ == Looking::Back ? -24h : 24h;
        }
    }
    const std::optional<Instant> instant = whenClocksRead(reading, zone);
    if (!instant) {
        throw InputError("the clocks skip " + inQuotes(text_) + " when they go forward; give another time");
    }
    return *instant;
}

void showTimesIn(const PersonalZone& zone) {
    zoneOfShownTimes = zone;
}

QString shownTime(Instant instant) {
    return zoneOfShownTimes ? zoneOfShownTimes->format(instant) : formatScheduled(instant);
}

} // namespace solocron::client
