#include "schedule/cron_parser.h"

#include "base/error.h"
#include "schedule/cron_field.h"
#include "schedule/describe.h"
#include "schedule/wording.h"

#include <QMap>
#include <QRegularExpression>

namespace solocron {
namespace {

constexpr FieldKind secondKind{"second", 0, 59, 60};
constexpr FieldKind minuteKind{"minute", 0, 59, 60};
constexpr FieldKind hourKind{"hour", 0, 23, 24};
constexpr FieldKind monthDayKind{"day of month", 1, 31, 31};
constexpr FieldKind monthKind{"month", 1, 12, 12, monthNames, 1};
constexpr FieldKind yearKind{"year", Cron::firstYear, Cron::lastYear, 0};
/// By dialect.
constexpr std::array<FieldKind, 3> weekDayKinds{
    {{"day of week", 0, 7, 7, std::span(weekdayNames).first(7), 0},
     {"day of week", 0, 7, 7, std::span(weekdayNames).last(7), 1, 1},
     {"day of week", 1, 7, 7, std::span(weekdayNames).first(7), 1}}};

/// Where each field stands once a unix expression has been given its seconds.
enum Position { AtSecond, AtMinute, AtHour, AtMonthDay, AtMonth, AtWeekDay, AtYear };

class CronReader {
public:
    CronReader(QStringList fields, Dialect dialect) : fields_(std::move(fields)), dialect_(dialect) {
        checkFieldCount();
        parsed_.hasSeconds = dialect != Dialect::Unix;
        if (!parsed_.hasSeconds) {
            fields_.prepend("0");
        }
    }

    ParsedCron read() {
        readTime();
        readMonthDays();
        cron().months = field(monthKind, AtMonth).bits();
        readWeekDays();
        readYears();
        combineDayFields();
        return parsed_;
    }

private:
    Cron& cron() { return parsed_.cron; }

    CronField field(const FieldKind& kind, Position position) {
        const bool isDay = position == AtMonthDay || position == AtWeekDay;
        const bool isOpen = isDay && dialect_ != Dialect::Unix && fields_[position] == "?";
        return {kind, isOpen ? "*" : fields_[position], dialect_, parsed_.warnings};
    }

    void checkFieldCount() const {
        static constexpr std::array needs{
            "unix needs 5 fields (minute, hour, day of month, month, day of week)",
            "spring needs 6 fields (second, minute, hour, day of month, month, day of week)",
            "quartz needs 6 or 7 fields (second, minute, hour, day of month, month, day of week, year)"};
        const qsizetype count = fields_.size();
        if (count != (dialect_ == Dialect::Unix ? 5 : 6) && (dialect_ != Dialect::Quartz || count != 7)) {
            throw InputError(QString("%1, and this has %2").arg(needs.at(size_t(dialect_))).arg(count));
        }
    }

    void readTime() {
        cron().seconds = field(secondKind, AtSecond).bits();
        cron().minutes = field(minuteKind, AtMinute).bits();
        cron().hours = field(hourKind, AtHour).bits();
        const auto repeats = [](const QString& text) {
            return text.startsWith('*') || text.startsWith("0/") || text.startsWith('/');
        };
        cron().followsRealTime = repeats(fields_[AtMinute]) || repeats(fields_[AtHour]);
        cron().hasFixedHour = !repeats(fields_[AtHour]) && cron().hours != bitsFromTo(0, 23);
    }

    void readMonthDays() {
        const CronField days = field(monthDayKind, AtMonthDay);
        for (const QString& item : days.items()) {
            if (item.startsWith('L') || item.endsWith('W')) {
                readSpecialMonthDay(days, item);
                continue;
            }
            for (const int day : days.values(item)) {
                cron().monthDays.plain |= bit(day);
            }
        }
    }

    void readSpecialMonthDay(const CronField& days, const QString& item) {
        requireSpecials(days);
        MonthDays& into = cron().monthDays;
        const bool nearest = item.endsWith('W');
        const QString day = item.chopped(nearest ? 1 : 0);
        if (day == "L" || day.startsWith("L-")) {
            const int before = day == "L" ? 0 : days.number(day.mid(2), 0, 30, "the number after L-");
            (nearest ? into.nearestBeforeLast : into.beforeLast) |= bit(before);
        } else {
            into.nearest |= bit(days.number(day, 1, 31, "the day before W"));
        }
    }

    void readWeekDays() {
        const CronField days = field(weekDayKinds.at(size_t(dialect_)), AtWeekDay);
        for (const QString& item : days.items()) {
            if (item.endsWith('L') || item.contains('#')) {
                readSpecialWeekDay(days, item);
                continue;
            }
            for (const int day : days.values(item)) {
                cron().weekDays.plain |= weekdayBit(day);
            }
        }
    }

    void readSpecialWeekDay(const CronField& days, const QString& item) {
        requireSpecials(days);
        if (dialect_ == Dialect::Quartz && days.items().size() > 1) {
            days.refuse("quartz does not allow L or # in a list; spring does");
        }
        WeekDays& into = cron().weekDays;
        if (const qsizetype hash = item.indexOf('#'); hash >= 0) {
            const int week = days.number(item.mid(hash + 1), 1, 5, "the number after #");
            into.nth.at(week - 1) |= weekdayBit(days.value(item.left(hash)));
        } else if (item == "L" && dialect_ == Dialect::Quartz) {
            into.plain |= weekdayBit(7);
        } else {
            into.last |= weekdayBit(days.value(item.chopped(1)));
        }
    }

    Bits weekdayBit(int value) const { return bit(dialect_ == Dialect::Quartz ? value - 1 : value % 7); }

    void requireSpecials(const CronField& days) const {
        if (dialect_ == Dialect::Unix) {
            days.refuse("L, W and # need the spring or quartz dialect, with a field for seconds first");
        }
    }

    void readYears() {
        if (fields_.value(AtYear, "*") == "*") {
            return;
        }
        const CronField years = field(yearKind, AtYear);
        for (const QString& item : years.items()) {
            for (const int year : years.values(item)) {
                cron().years.set(year - Cron::firstYear);
            }
        }
    }

    void combineDayFields() {
        const QString& monthDay = fields_[AtMonthDay];
        const QString& weekDay = fields_[AtWeekDay];
        if (dialect_ == Dialect::Quartz && (monthDay == "?") == (weekDay == "?")) {
            throw InputError("quartz needs ? in exactly one of the day of month and day of week fields");
        }
        cron().eitherDay = dialect_ == Dialect::Unix && !monthDay.startsWith('*') && !weekDay.startsWith('*');
    }

    QStringList fields_;
    Dialect dialect_;
    ParsedCron parsed_;
};

ParsedCron readMacro(const QString& macro) {
    static const QMap<QString, QString> macros{{"@yearly", "0 0 1 1 *"},  {"@annually", "0 0 1 1 *"},
                                               {"@monthly", "0 0 1 * *"}, {"@weekly", "0 0 * * 0"},
                                               {"@daily", "0 0 * * *"},   {"@midnight", "0 0 * * *"},
                                               {"@hourly", "0 * * * *"}};
    const QString fields = macros.value(macro.toLower());
    if (fields.isEmpty()) {
        throw InputError("unknown macro " + inQuotes(macro) + "; use @hourly, @daily, @weekly, @monthly, " +
                         "@yearly, @every DURATION, @delay DURATION or @at TIME");
    }
    return CronReader(fields.split(' '), Dialect::Unix).read();
}

std::optional<ParsedCron> tryDialect(const QStringList& fields, Dialect dialect) {
    try {
        return CronReader(fields, dialect).read();
    } catch (const InputError&) {
        return {};
    }
}

/// Quartz refuses the expression, but a `?` and numbers for days suggest a writer who counts them as it does.
ParsedCron readAsSpring(QStringList fields) {
    static const QRegularExpression day(R"((?<![\d/#])[1-7](?!\d))");
    static const QRegularExpression zero(R"((?<![\d/#])0)");
    ParsedCron spring = CronReader(fields, Dialect::Spring).read();
    QString& days = fields[AtWeekDay];
    if (fields[AtMonthDay] != "?" || days.contains(zero) || !days.contains(day)) {
        return spring;
    }
    for (qsizetype at = 0; (at = days.indexOf(day, at)) >= 0; ++at) {
        days[at] = QChar(days[at].unicode() - 1);
    }
    if (const auto meant = tryDialect(fields, Dialect::Spring);
        meant && meant->cron.weekDays != spring.cron.weekDays) {
        spring.warnings += "only spring allows this expression, and reads " +
                           inQuotes(describeCron(spring.cron)) + "; with quartz's numbers for days it is " +
                           inQuotes(describeCron(meant->cron)) +
                           "; use day names such as MON, or set the dialect";
    }
    return spring;
}

/// Spring and Quartz differ only in their weekdays, and in that Quartz needs a `?`.
ParsedCron readSixFields(const QStringList& fields) {
    const auto quartz = fields.contains("?") ? tryDialect(fields, Dialect::Quartz) : std::nullopt;
    if (!quartz) {
        return readAsSpring(fields);
    }
    const auto spring = tryDialect(fields, Dialect::Spring);
    if (spring && spring->cron.weekDays != quartz->cron.weekDays) {
        throw InputError("the day of week field " + inQuotes(fields[AtWeekDay]) +
                         " is ambiguous: spring reads " + inQuotes(describeCron(spring->cron)) +
                         " and quartz reads " + inQuotes(describeCron(quartz->cron)) +
                         "; use day names such as MON, or set the dialect");
    }
    return *quartz;
}

} // namespace

ParsedCron parseCron(const QString& expression, std::optional<Dialect> dialect) {
    const QString tidy = expression.simplified();
    if (tidy.startsWith('@')) {
        return readMacro(tidy);
    }
    const QStringList fields = tidy.split(' ', Qt::SkipEmptyParts);
    if (dialect) {
        return CronReader(fields, *dialect).read();
    }
    if (fields.size() < 5 || fields.size() > 7) {
        throw InputError(QString("cron needs 5 fields (minute, hour, day of month, month, day of week), or 6 "
                                 "or 7 with seconds first, and this has %1")
                             .arg(fields.size()));
    }
    return fields.size() == 6
               ? readSixFields(fields)
               : CronReader(fields, fields.size() == 5 ? Dialect::Unix : Dialect::Quartz).read();
}

} // namespace solocron
