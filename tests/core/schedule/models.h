#pragma once

#include "schedule/schedule.h"

#include <QTimeZone>

#include <rapidcheck.h>

#include <set>

/// Random schedules, zones and holidays for the properties, each beside a plain reading of what it means.
namespace solocron::test {

inline int pick(int lowest, int highest) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(lowest, highest + 1));
}

inline QString pickOf(const QStringList& choices) {
    return choices[pick(0, int(choices.size()) - 1)];
}

/// A field's text beside the values that it was written to stand for.
struct ModelField {
    QString text;
    std::set<int> values;

    static ModelField any(int lowest, int highest, int starsInTen) {
        ModelField field;
        const int size = highest - lowest + 1;
        const bool isStar = pick(1, 10) <= starsInTen;
        const int first = isStar ? lowest : pick(lowest, highest);
        const int length = isStar ? size : pick(1, size);
        const int step = pick(0, 1) == 0 ? 1 : pick(1, size / 2);
        const auto wrapped = [&](int value) { return lowest + (value - lowest) % size; };
        for (int offset = 0; offset < length; offset += step) {
            field.values.insert(wrapped(first + offset));
        }
        field.text = isStar ? "*" : QString("%1-%2").arg(first).arg(wrapped(first + length - 1));
        field.text += step > 1 ? '/' + QString::number(step) : "";
        return field;
    }

    bool has(int value) const { return values.contains(value); }
    bool isStar() const { return text.startsWith('*'); }
};

/// A unix expression, matched by looking at one minute after another. It shares no code with Schedule.
struct ModelCron {
    ModelField minute = ModelField::any(0, 59, 3);
    ModelField hour = ModelField::any(0, 23, 3);
    ModelField day = ModelField::any(1, 31, 7);
    ModelField month = ModelField::any(1, 12, 9);
    ModelField weekday = ModelField::any(0, 6, 7);

    QString text() const {
        return QStringList{minute.text, hour.text, day.text, month.text, weekday.text}.join(' ');
    }

    bool isFixed() const { return !minute.isStar() && !hour.isStar(); }

    bool matches(qint64 localMinute) const {
        const QDate date = QDate(1970, 1, 1).addDays(localMinute / 1440);
        const bool byDay = day.has(date.day());
        const bool byWeekday = weekday.has(date.dayOfWeek() % 7);
        return minute.has(int(localMinute % 60)) && hour.has(int(localMinute / 60 % 24)) &&
               month.has(date.month()) &&
               (day.isStar() || weekday.isStar() ? byDay && byWeekday : byDay || byWeekday);
    }
};

/// Three days around one of a zone's clock changes, in minutes since 1970.
struct ModelWindow {
    QString zone = pickOf({"Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Africa/Cairo"});
    QTimeZone rules{zone.toUtf8()};
    QTimeZone::OffsetData change =
        rules.nextTransition(QDateTime::fromSecsSinceEpoch(pick(1'700'000'000, 2'000'000'000)));
    qint64 changeAt = change.atUtc.toSecsSinceEpoch() / 60;
    qint64 offsetBefore = rules.offsetFromUtc(change.atUtc.addSecs(-1)) / 60;
    qint64 first = changeAt - pick(0, 2000);
    qint64 last = changeAt + pick(0, 2000);

    qint64 local(qint64 at) const { return at + (at < changeAt ? offsetBefore : change.offsetFromUtc / 60); }
};

/// Whole days around a window: some by date, and some by their day of the week.
struct ModelHolidays {
    static constexpr int reach = 12;

    explicit ModelHolidays(const ModelWindow& window) {
        texts += QString("* * * * %1").arg(weekday);
        for (qint64 day = window.changeAt / 1440 - 4; day <= window.changeAt / 1440 + 4; ++day) {
            if (pick(0, 1) == 0) {
                dates.insert(day);
                texts += QDate(1970, 1, 1).addDays(day).toString(Qt::ISODate);
            }
        }
    }

    bool has(qint64 day) const {
        return dates.contains(day) || QDate(1970, 1, 1).addDays(day).dayOfWeek() % 7 == weekday;
    }

    qint64 landingOf(qint64 localMinute, Shift shift) const {
        while (has(localMinute / 1440)) {
            localMinute += shift == Shift::Before ? -1440 : 1440;
        }
        return localMinute;
    }

    int weekday = pick(0, 6);
    std::set<qint64> dates;
    QStringList texts;
};

} // namespace solocron::test
