#include "schedule/describe.h"

#include "base/text.h"
#include "schedule/cron_field.h"
#include "schedule/duration.h"
#include "schedule/wording.h"

#include <functional>

namespace solocron {
namespace {

using Numbers = QList<int>;
using Namer = std::function<QString(int)>;

Numbers membersOf(Bits set) {
    Numbers members;
    for (; set != 0; set &= set - 1) {
        members += std::countr_zero(set);
    }
    return members;
}

QString digits(int number) {
    return QString::number(number);
}

QString ordinal(int number) {
    static constexpr std::array endings{"th", "st", "nd", "rd"};
    return digits(number) + endings.at(number % 10 > 3 || number / 10 == 1 ? 0 : number % 10);
}

QString clockTime(int hour, int minute, int second = 0) {
    return QString::asprintf("%02d:%02d", hour, minute) + (second ? QString::asprintf(":%02d", second) : "");
}

QString every(qint64 count, const QString& unit) {
    return count == 1 ? "every " + unit : QString("every %1 %2s").arg(count).arg(unit);
}

/// The first and last of each run of consecutive numbers.
QList<std::pair<int, int>> runsOf(const Numbers& numbers) {
    QList<std::pair<int, int>> runs;
    for (const int number : numbers) {
        if (!runs.isEmpty() && runs.last().second + 1 == number) {
            runs.last().second = number;
        } else {
            runs.emplaceBack(number, number);
        }
    }
    return runs;
}

/// The distance between neighbours, if it is always the same; else 0.
int strideOf(const Numbers& numbers) {
    const int stride = numbers.size() > 1 ? numbers[1] - numbers[0] : 0;
    const auto differs = [stride](int a, int b) { return b - a != stride; };
    return std::ranges::adjacent_find(numbers, differs) == numbers.end() ? stride : 0;
}

/// The same, but only if it also holds from the last round to the first.
int evenStrideOf(const Numbers& numbers, int cycle) {
    return strideOf(numbers) * numbers.size() == cycle ? strideOf(numbers) : 0;
}

/// "1, 2 and 5 to 9", or "0, 7, 14 and so on to 56".
QString spelledOut(const Numbers& numbers, const Namer& name) {
    if (numbers.size() > 6 && strideOf(numbers) > 1) {
        return QString("%1, %2, %3 and so on to %4")
            .arg(name(numbers[0]), name(numbers[1]), name(numbers[2]), name(numbers.last()));
    }
    QStringList parts;
    for (const auto& [first, last] : runsOf(numbers)) {
        parts += last - first > 1 ? name(first) + " to " + name(last) : name(first);
        if (last - first == 1) {
            parts += name(last);
        }
    }
    return listed(parts);
}

QString numbered(const QString& unit, const Numbers& numbers) {
    return unit + (numbers.size() > 1 ? "s " : " ") + spelledOut(numbers, digits);
}

class TimeWords {
public:
    explicit TimeWords(const Cron& cron)
        : seconds_(membersOf(cron.seconds)), minutes_(membersOf(cron.minutes)),
          hours_(membersOf(cron.hours)) {}

    bool areBestListed() const {
        const bool hasNoRhythm = minutes_.size() == 1 && strideOf(hours_) == 0;
        const qsizetype most = evenStrideOf(hours_, 24) ? 3 : 6;
        return seconds_.size() == 1 && (hasNoRhythm || minutes_.size() * hours_.size() <= most);
    }

    QString clockTimes() const {
        QStringList times;
        for (const int hour : hours_) {
            for (const int minute : minutes_) {
                times += clockTime(hour, minute, seconds_[0]);
            }
        }
        return "at " + listed(times);
    }

    QString frequency() const {
        if (seconds_.size() > 1) {
            return severalEachMinute() + duringHours(minutes_.first(), minutes_.last());
        }
        const QString second = seconds_[0] == 0 ? "" : " at " + numbered("second", seconds_);
        if (minutes_.size() > 1) {
            return severalEachHour() + second + duringHours(minutes_.first(), minutes_.last());
        }
        return hourly();
    }

private:
    QString severalEachMinute() const {
        const int stride = seconds_[0] == 0 ? evenStrideOf(seconds_, 60) : 0;
        const QString seconds = stride ? every(stride, "second") : "at " + numbered("second", seconds_);
        if (minutes_.size() == 60) {
            return stride ? seconds : seconds + " of every minute";
        }
        return seconds + (stride ? " during " : " of ") + numbered("minute", minutes_);
    }

    QString severalEachHour() const {
        const int stride = minutes_[0] == 0 ? evenStrideOf(minutes_, 60) : 0;
        return stride ? every(stride, "minute") : "at " + numbered("minute", minutes_) + " of every hour";
    }

    QString hourly() const {
        const auto at = [this](int hour) { return clockTime(hour, minutes_[0], seconds_[0]); };
        const int stride = strideOf(hours_);
        if (hours_[0] != 0 || evenStrideOf(hours_, 24) == 0) {
            return every(stride, "hour") + " from " + at(hours_.first()) + " to " + at(hours_.last());
        }
        const QString second = seconds_[0] == 0 ? "" : ", " + numbered("second", seconds_);
        const bool onTheHour = minutes_[0] == 0 && seconds_[0] == 0;
        return every(stride, "hour") + (onTheHour ? "" : " at " + numbered("minute", minutes_) + second);
    }

    QString duringHours(int firstMinute, int lastMinute) const {
        const auto runs = runsOf(hours_);
        if (hours_.size() == 24 || runs.size() > 3) {
            return hours_.size() == 24 ? "" : " during " + numbered("hour", hours_);
        }
        QStringList spans;
        for (const auto& [first, last] : runs) {
            spans += "from " + clockTime(first, firstMinute) + " to " + clockTime(last, lastMinute);
        }
        return ' ' + listed(spans);
    }

    Numbers seconds_;
    Numbers minutes_;
    Numbers hours_;
};

QString dayBeforeLast(int days) {
    return days == 0 ? "the last day" : "the " + ordinal(days + 1) + "-last day";
}

/// Empty for every day.
QString monthDayWords(const MonthDays& days) {
    if (days.plain == MonthDays::all) {
        return {};
    }
    QStringList parts;
    if (days.plain != 0) {
        parts += "the " + spelledOut(membersOf(days.plain), ordinal);
    }
    for (const int n : membersOf(days.nearest)) {
        parts += "the weekday nearest the " + ordinal(n);
    }
    for (const int n : membersOf(days.beforeLast)) {
        parts += dayBeforeLast(n);
    }
    for (const int n : membersOf(days.nearestBeforeLast)) {
        parts += n == 0 ? "the last weekday" : "the weekday nearest " + dayBeforeLast(n);
    }
    return listed(parts);
}

/// Empty for every day.
QString weekDayWords(const WeekDays& days) {
    static constexpr std::array weeks{"first", "second", "third", "fourth", "fifth", "last"};
    if (days.plain == WeekDays::all) {
        return {};
    }
    // Sunday closes the week, unless it opens a run such as Sunday to Thursday.
    const Bits plain = days.plain % 8 == 7 || days.plain % 2 == 0 ? days.plain : days.plain - 1 + bit(7);
    QStringList parts;
    if (plain != 0) {
        parts += spelledOut(membersOf(plain), [](int day) { return weekdayNames.at(day); });
    }
    for (size_t week = 0; week < weeks.size(); ++week) {
        for (const int day : membersOf(week < days.nth.size() ? days.nth.at(week) : days.last)) {
            parts += QString("the %1 %2").arg(weeks.at(week), weekdayNames.at(day));
        }
    }
    return listed(parts);
}

QString yearWords(const Cron& cron) {
    Numbers years;
    for (int year = Cron::firstYear; year <= Cron::lastYear; ++year) {
        if (cron.years[year - Cron::firstYear]) {
            years += year;
        }
    }
    return years.isEmpty() ? "" : ", in " + spelledOut(years, digits);
}

/// Starts with "on" or "in"; empty for every day of the year.
QString dayWords(const Cron& cron) {
    const bool allMonths = cron.months == bitsFromTo(1, 12);
    const QString months = spelledOut(membersOf(cron.months), [](int n) { return monthNames.at(n - 1); });
    const QString ofMonths = " of " + (allMonths ? "every month" : months);
    const QString inMonths = allMonths ? "" : " in " + months;
    const QString dates = monthDayWords(cron.monthDays);
    const QString weekdays = weekDayWords(cron.weekDays);
    if (cron.eitherDay ? dates.isEmpty() || weekdays.isEmpty() : dates.isEmpty() && weekdays.isEmpty()) {
        return inMonths.trimmed();
    }
    if (dates.isEmpty()) {
        return "on " + weekdays + (weekdays.contains("the ") ? ofMonths : inMonths);
    }
    if (weekdays.isEmpty()) {
        return "on " + dates + ofMonths;
    }
    return "on " + dates + ofMonths +
           (cron.eitherDay ? " and on " + weekdays + inMonths
                           : " if it falls on " + QString(weekdays).replace(" and ", " or "));
}

constexpr std::array<std::pair<const char*, Duration>, 4> namedUnits{
    {{"day", 24h}, {"hour", 1h}, {"minute", 1min}, {"second", 1s}}};

} // namespace

QString describeCron(const Cron& cron) {
    const TimeWords times(cron);
    const QString days = dayWords(cron);
    if (!times.areBestListed()) {
        return capitalised(times.frequency() + (days.isEmpty() ? "" : ", " + days) + yearWords(cron));
    }
    const bool isWeekly = days.startsWith("on ") && !days.startsWith("on the ");
    const QString lead = isWeekly                 ? "every " + days.mid(3)
                         : days.startsWith("on ") ? days
                                                  : "every day " + days;
    return capitalised(lead.trimmed() + ' ' + times.clockTimes() + yearWords(cron));
}

QString describeFixedDelay(Duration delay) {
    const auto* unit =
        std::ranges::find_if(namedUnits, [&](const auto& each) { return delay % each.second == 0ms; });
    const QString length = unit == namedUnits.end() ? formatDuration(delay)
                                                    : QString::number(delay / unit->second) + ' ' +
                                                          unit->first + (delay == unit->second ? "" : "s");
    return length + " after the last run ended";
}

QString describeInterval(Duration period) {
    for (const auto& [name, length] : namedUnits) {
        if (period % length == 0ms) {
            return capitalised(every(period / length, name));
        }
    }
    return "Every " + formatDuration(period);
}

} // namespace solocron
