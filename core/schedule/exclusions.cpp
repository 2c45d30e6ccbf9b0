#include "schedule/exclusions.h"

#include "base/error.h"
#include "schedule/cron_parser.h"
#include "schedule/wording.h"

#include <QDate>

#include <bit>

namespace solocron {
namespace {

qint64 dayNumberOf(const QString& text) {
    const QDate date = text.size() == 10 && text[4] == '-' ? QDate::fromString(text, Qt::ISODate) : QDate();
    if (!date.isValid()) {
        throw InputError(inQuotes(text) + " is not a date; write it like 2027-12-25, or a range like " +
                         "2027-12-24..2027-12-26");
    }
    return QDate(1970, 1, 1).daysTo(date);
}

Span daysOf(const QString& text) {
    const Span days{dayNumberOf(text.section("..", 0, 0).trimmed()),
                    dayNumberOf(text.section("..", text.contains("..") ? 1 : 0).trimmed())};
    if (days.isEmpty()) {
        throw InputError("the range " + inQuotes(text) + " runs backwards");
    }
    return days;
}

/// Five fields cover the whole of each minute that they match, whatever the schedule's dialect.
Cron patternOf(const QString& text, std::optional<Dialect> dialect) {
    if (text.startsWith('@')) {
        throw InputError(inQuotes(text) + " cannot be excluded; use a date or a cron expression");
    }
    const bool sharesDialect = text.count(' ') == 5 && dialect != Dialect::Unix;
    ParsedCron parsed = parseCron(text, sharesDialect ? dialect : std::nullopt);
    if (!parsed.hasSeconds) {
        parsed.cron.seconds = bitsFromTo(0, 59);
    }
    return parsed.cron;
}

void appendOpenSpan(std::vector<Span>& spans, Span span) {
    if (!spans.empty() && spans.back().until + 1 == span.from) {
        spans.back().until = span.until;
    } else {
        spans.push_back(span);
    }
}

} // namespace

void Exclusions::add(const QString& text, std::optional<Dialect> dialect) {
    const QString tidy = text.simplified();
    if (tidy.contains("..") || (!tidy.contains(' ') && !tidy.startsWith('@'))) {
        addDates(daysOf(tidy));
    } else {
        patterns_.push_back(patternOf(tidy, dialect));
    }
    texts_ += tidy;
    if (patterns_.size() > mostPatterns || texts_.size() - patterns_.size() > mostDates) {
        throw InputError(QString("at most %1 dates and %2 cron expressions can be excluded")
                             .arg(mostDates)
                             .arg(mostPatterns));
    }
}

void Exclusions::addDates(Span days) {
    const auto first = std::ranges::lower_bound(dates_, days.from, {}, &Span::until);
    const auto end = std::ranges::upper_bound(dates_, days.until, {}, &Span::from);
    if (first != end) {
        days = {std::min(days.from, first->from), std::max(days.until, std::prev(end)->until)};
    }
    dates_.insert(dates_.erase(first, end), days);
}

bool Exclusions::coversDay(qint64 day) const {
    const auto range = std::ranges::lower_bound(dates_, day, {}, &Span::until);
    return range != dates_.end() && range->from <= day;
}

std::array<Bits, 32> Exclusions::patternsIn(std::chrono::year_month month) const {
    std::array<Bits, 32> byDay{};
    for (size_t index = 0; index < patterns_.size(); ++index) {
        for (Bits days = patterns_[index].daysIn(month); days != 0; days &= days - 1) {
            byDay[std::countr_zero(days)] |= bit(qint64(index));
        }
    }
    return byDay;
}

std::vector<Span> Exclusions::openSpans(Bits patterns) const {
    std::vector<Span> spans;
    for (int minute = 0; minute < 24 * 60; ++minute) {
        Bits open = bitsFromTo(0, 59) & ~closedSeconds(patterns, minute / 60, minute % 60);
        while (open != 0) {
            const int first = std::countr_zero(open);
            const int end = first + std::countr_one(open >> first);
            appendOpenSpan(spans, Span{first * secondMs, end * secondMs - 1}.shifted(minute * 60 * secondMs));
            open &= ~bitsFromTo(first, end - 1);
        }
    }
    return spans;
}

Bits Exclusions::closedSeconds(Bits patterns, int hour, int minute) const {
    Bits closed = 0;
    for (; patterns != 0; patterns &= patterns - 1) {
        const Cron& pattern = patterns_[std::countr_zero(patterns)];
        if ((pattern.hours & bit(hour)) != 0 && (pattern.minutes & bit(minute)) != 0) {
            closed |= pattern.seconds;
        }
    }
    return closed;
}

QString Exclusions::describe() const {
    constexpr qsizetype shown = 3;
    QStringList parts;
    for (const QString& text : texts_.mid(0, shown)) {
        parts += text.count(' ') > 2 ? inQuotes(text) : text;
    }
    if (texts_.size() > shown) {
        parts += QString("%1 more").arg(texts_.size() - shown);
    }
    return listed(parts);
}

} // namespace solocron
