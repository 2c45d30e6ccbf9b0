#include "schedule/duration.h"

#include "base/error.h"
#include "schedule/wording.h"

#include <QDateTime>
#include <QRegularExpression>

#include <cmath>

namespace solocron {
namespace {

constexpr Duration longestDuration = std::chrono::days(36'500);
constexpr qsizetype longestQuantity = 100;

constexpr std::array<std::pair<const char*, Duration>, 5> durationUnits{
    {{"d", 24h}, {"h", 1h}, {"m", 1min}, {"s", 1s}, {"ms", 1ms}}};

constexpr std::array<std::pair<const char*, qint64>, 7> sizeUnits{{{"b", 1},
                                                                   {"kb", 1'000},
                                                                   {"mb", 1'000'000},
                                                                   {"gb", 1'000'000'000},
                                                                   {"kib", 1 << 10},
                                                                   {"mib", 1 << 20},
                                                                   {"gib", 1 << 30}}};

/// Takes a number and the letters after it off the front of `rest`.
std::optional<std::pair<double, QStringView>> takeQuantity(QStringView& rest) {
    const auto take = [&rest](auto wanted) {
        const QStringView taken(rest.begin(), std::find_if_not(rest.begin(), rest.end(), wanted));
        rest = rest.mid(taken.size()).trimmed();
        return taken;
    };
    bool isNumber = false;
    const double number = take([](QChar c) { return c.isDigit() || c == '.'; }).toDouble(&isNumber);
    const QStringView unit = take([](QChar c) { return c.isLetter(); });
    return isNumber ? std::optional(std::pair(number, unit)) : std::nullopt;
}

auto findUnit(auto first, auto last, QStringView name) {
    return std::find_if(first, last, [name](const auto& unit) {
        return name.compare(QLatin1String(unit.first), Qt::CaseInsensitive) == 0;
    });
}

/// Units must come largest first, so that a slip such as `1m30m` is refused.
std::optional<double> millisecondsIn(QStringView rest) {
    double total = 0;
    const auto* unit = durationUnits.begin();
    do {
        const auto quantity = takeQuantity(rest);
        if (!quantity) {
            return {};
        }
        const bool bare = unit == durationUnits.begin() && quantity->second.isEmpty() && rest.isEmpty();
        unit = findUnit(unit, durationUnits.end(), bare ? u"s" : quantity->second);
        if (unit == durationUnits.end()) {
            return {};
        }
        total += quantity->first * double(unit++->second.count());
    } while (!rest.isEmpty());
    return total;
}

} // namespace

Duration parseDuration(const QString& text) {
    const auto total = text.size() <= longestQuantity ? millisecondsIn(text.trimmed()) : std::nullopt;
    if (!total) {
        throw InputError(inQuotes(text) + " is not a duration; write it like 500ms, 9s, 1h30m or 2d");
    }
    if (*total > double(longestDuration.count())) {
        throw InputError(inQuotes(text) + " is longer than the limit of 100 years");
    }
    return Duration(std::llround(*total));
}

QString formatDuration(Duration duration) {
    QString text = duration < 0ms ? "-" : "";
    Duration rest = std::chrono::abs(duration);
    for (const auto& [name, length] : durationUnits) {
        if (rest >= length) {
            text += QString::number(rest / length) + name;
            rest %= length;
        }
    }
    return text.isEmpty() ? "0s" : text;
}

Instant parseInstant(const QString& text) {
    static const QRegularExpression shape(
        R"(^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:\d\d)$)");
    const QString tidy = text.trimmed().toUpper().replace(' ', 'T');
    const QDateTime time =
        shape.match(tidy).hasMatch() ? QDateTime::fromString(tidy, Qt::ISODate) : QDateTime();
    if (!time.isValid()) {
        throw InputError(inQuotes(text) + " is not a time with an offset; write it like " +
                         "2027-01-15T09:00:00Z or 2027-01-15T10:00:00+01:00");
    }
    return fromEpochMs(time.toMSecsSinceEpoch());
}

qint64 parseSize(const QString& text) {
    QStringView rest = QStringView(text).trimmed();
    if (const auto quantity = takeQuantity(rest); quantity && rest.isEmpty() && quantity->first < 1e9) {
        const QStringView name = quantity->second.isEmpty() ? u"b" : quantity->second;
        if (const auto* unit = findUnit(sizeUnits.begin(), sizeUnits.end(), name); unit != sizeUnits.end()) {
            return std::llround(quantity->first * double(unit->second));
        }
    }
    throw InputError(inQuotes(text) + " is not a size; write it like 512, 64KiB or 1MiB");
}

} // namespace solocron
