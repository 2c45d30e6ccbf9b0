#include "schedule/foreign_syntax.h"

#include "base/error.h"
#include "base/text.h"
#include "schedule/cron_parser.h"
#include "schedule/duration.h"

#include <QRegularExpression>

#include <array>

namespace solocron {
namespace {

QString tomlLine(const char* key, const QString& value) {
    return QString("%1 = \"%2\"").arg(QLatin1String(key), printable(value));
}

bool isValidCron(const QStringList& fields, std::optional<Dialect> dialect) {
    try {
        parseCron(fields.join(' '), dialect);
        return true;
    } catch (const InputError&) {
        return false;
    }
}

QRegularExpressionMatch wholeMatch(const char* pattern, const QString& text) {
    return QRegularExpression(QRegularExpression::anchoredPattern(QString::fromUtf8(pattern)),
                              QRegularExpression::CaseInsensitiveOption)
        .match(text);
}

/// Names mean the same in every dialect.
QString withUnixDayNames(QString field) {
    static const QRegularExpression day(R"((?<![\d/#])[0-7](?!\d))");
    static const QStringList names = QString("SUN MON TUE WED THU FRI SAT SUN").split(' ');
    for (qsizetype at = 0; (at = field.indexOf(day, at)) >= 0;) {
        field.replace(at, 1, names[field[at].digitValue()]);
    }
    return field;
}

QString adviceOnQuotes(const QString& text) {
    const auto match = wholeMatch(R"(["'`“”‘’]+ ?(.+?) ?["'`“”‘’]+)", text);
    return match.hasMatch()
               ? "the expression has quotes of its own; write " + tomlLine("schedule", match.captured(1))
               : QString();
}

QString adviceOnZonePrefix(const QString& text) {
    const auto match = wholeMatch(R"(((?:CRON_)?TZ) ?= ?(\S+) (.+))", text);
    return match.hasMatch() ? QString("%1= before an expression is the syntax of Go's cron libraries and "
                                      "Jenkins; write %2 and %3")
                                  .arg(match.captured(1), tomlLine("schedule", match.captured(3)),
                                       tomlLine("zone", match.captured(2)))
                            : QString();
}

QString adviceOnEventBridge(const QString& text) {
    QString keys;
    if (const auto rate = wholeMatch(R"(rate ?\( ?(\d+) ?([mhd])(?:inute|our|ay)s? ?\))", text);
        rate.hasMatch()) {
        keys = tomlLine("schedule", "@every " + rate.captured(1) + rate.captured(2).toLower());
    } else if (const auto at = wholeMatch(R"(at ?\( ?(\S+?)Z? ?\))", text); at.hasMatch()) {
        keys =
            tomlLine("schedule", "@at " + at.captured(1) + 'Z') + ", with your offset for Z if it is not UTC";
    } else if (const auto cron = wholeMatch(R"(cron ?\( ?(.+?) ?\))", text); cron.hasMatch()) {
        keys = tomlLine("schedule", "0 " + cron.captured(1)) + ", " + tomlLine("dialect", "quartz") +
               " and " + tomlLine("zone", "UTC") + " or the rule's own";
    }
    return keys.isEmpty() ? keys : "this is Amazon EventBridge's syntax; write " + keys;
}

/// Jenkins's `H(10-40)` and cronie's `10~40` both stand for one value of a range, and so does `spread`.
QString adviceOnChosenValues(const QString& text) {
    struct Field {
        int lowest;
        int highest;
        Duration unit;
    };
    static constexpr std::array<Field, 5> kinds{
        {{0, 59, 1min}, {0, 23, 1h}, {1, 28, {}}, {1, 12, {}}, {0, 6, {}}}};
    QStringList fields = text.split(' ');
    Duration spread{};
    for (qsizetype i = 0; fields.size() == 5 && i < 5; ++i) {
        const auto match =
            wholeMatch(R"((?|H(?:\((\d{1,2})-(\d{1,2})\))?|(\d{0,2})~(\d{0,2}))(?:/(\d{1,2}))?)", fields[i]);
        if (!match.hasMatch()) {
            continue;
        }
        const Field& kind = kinds.at(i);
        const int first = match.captured(1).isEmpty() ? kind.lowest : match.captured(1).toInt();
        const int last = match.captured(2).isEmpty() ? kind.highest : match.captured(2).toInt();
        const int step = match.captured(3).toInt();
        fields[i] = step > 0 ? QString("%1-%2/%3").arg(first).arg(last).arg(step) : QString::number(first);
        spread = std::max(spread, kind.unit * (step > 0 ? step : last - first + 1));
    }
    if (fields.join(' ') == text || !isValidCron(fields, Dialect::Unix)) {
        return {};
    }
    return QString(text.contains('~') ? "~ is cronie's syntax for a random value"
                                      : "H is Jenkins's syntax for a hashed value") +
           "; write " + tomlLine("schedule", fields.join(' ')) +
           (spread > 0ms ? " and " + tomlLine("spread", formatDuration(spread)) : QString());
}

QString adviceOnYear(const QString& text) {
    const QStringList fields = text.split(' ');
    if (fields.size() == 6 && fields.contains("?") &&
        isValidCron(QStringList{"0"} + fields, Dialect::Quartz)) {
        return "six fields start with the second here, and not with the minute as in Amazon EventBridge; "
               "write " +
               tomlLine("schedule", "0 " + text);
    }
    const QString keys = keysForCronWithYear(text);
    if (keys.isEmpty()) {
        return {};
    }
    return (fields.size() == 6
                ? "six fields start with the second here, and do not end with the year as in supercronic"
                : "seven fields are Quartz's here, and not supercronic's") +
           QString("; write ") + keys;
}

QString adviceOnCommand(const QString& text) {
    const auto match = wholeMatch(R"(((?:\S+ ){4}\S+) (?:\S+ )?(?:[./~$]\S*[a-z].*))", text);
    return match.hasMatch() && isValidCron({match.captured(1)}, Dialect::Unix)
               ? "this is a whole line of a crontab; write " + tomlLine("schedule", match.captured(1)) +
                     " and the rest as command, or use `solocron import-crontab`"
               : QString();
}

QString adviceOnBareMacro(const QString& text) {
    return wholeMatch(R"(hourly|daily|weekly|monthly|yearly|annually|midnight|every \d\S*)", text).hasMatch()
               ? "the @ is missing; write " + tomlLine("schedule", '@' + text)
               : QString();
}

} // namespace

QString keysForCronWithYear(const QString& expression) {
    QStringList fields = expression.split(' ');
    if (fields.size() != 6 && fields.size() != 7) {
        return {};
    }
    const QString year = fields.takeLast();
    if (fields.size() == 5 && year == "*" && isValidCron(fields, Dialect::Unix)) {
        return tomlLine("schedule", fields.join(' '));
    }
    fields = fields.size() == 5 ? QStringList{"0"} + fields : fields;
    QString& monthDay = fields[3];
    QString& weekDay = fields[5];
    if (weekDay == "*") {
        weekDay = "?";
    } else if (monthDay == "*") {
        monthDay = "?";
        weekDay = withUnixDayNames(weekDay);
    } else {
        return {};
    }
    fields += year == "*" ? QStringList() : QStringList{year};
    return isValidCron(fields, std::nullopt) ? tomlLine("schedule", fields.join(' ')) : QString();
}

QString adviceOnForeignSyntax(const QString& expression) {
    const QString text = expression.simplified();
    for (const auto advise : {adviceOnQuotes, adviceOnZonePrefix, adviceOnEventBridge, adviceOnChosenValues,
                              adviceOnYear, adviceOnCommand, adviceOnBareMacro}) {
        if (QString advice = advise(text); !advice.isEmpty()) {
            return advice;
        }
    }
    return {};
}

} // namespace solocron
