#include "base/error.h"
#include "schedule/duration.h"
#include "schedule/schedule.h"
#include "support/main/suite.h"

#include <QTimeZone>

#include <rapidcheck.h>

#include <set>

namespace solocron::test {
namespace {

int pick(int lowest, int highest) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(lowest, highest + 1));
}

QString pickOf(const QStringList& choices) {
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

/// A fixed job works through every local minute once, as the clock passes it or leaps over it.
std::vector<Instant> modelFirings(const ModelCron& cron, const ModelCron* excluded,
                                  const ModelWindow& window) {
    std::vector<Instant> firings;
    qint64 reached = window.local(window.first - 1);
    for (qint64 at = window.first; at <= window.last; ++at) {
        bool fires = false;
        for (qint64 local = cron.isFixed() ? reached + 1 : window.local(at); local <= window.local(at);
             ++local) {
            fires |= cron.matches(local) && !(excluded && excluded->matches(local));
        }
        reached = std::max(reached, window.local(at));
        if (fires) {
            firings.push_back(fromEpochMs(at * 60'000));
        }
    }
    return firings;
}

std::vector<Instant> walk(const Schedule& schedule, Instant from, Instant until) {
    std::vector<Instant> firings;
    for (auto at = schedule.next(from - 1ms); at && *at <= until; at = schedule.next(*at)) {
        RC_ASSERT(*at >= from && (firings.empty() || *at > firings.back()));
        firings.push_back(*at);
    }
    return firings;
}

void checkAgainst(const std::vector<Instant>& expected, const Schedule& schedule, Instant from,
                  Instant until) {
    RC_ASSERT_FALSE(walk(schedule, from, until) != expected);
    const auto stretch = schedule.between(from, until);
    RC_ASSERT((stretch ? stretch->count : 0) == qint64(expected.size()));
    if (stretch) {
        RC_ASSERT(stretch->first == expected.front() && stretch->last == expected.back());
        RC_ASSERT(schedule.previous(until).value_or(from) == expected.back());
        RC_ASSERT(schedule.previous(expected.back() - 1ms).value_or(Instant()) < expected.back());
    }
}

void cronAgreesWithTheModel() {
    const ModelCron cron;
    const ModelCron excluded;
    const bool excludes = pick(0, 2) == 0;
    const ModelWindow window;
    RC_LOG() << (cron.text() + " less " + excluded.text() + " in " + window.zone).toStdString();
    const Schedule all = Schedule::parse(cron.text(), {}, window.zone);
    checkAgainst(modelFirings(cron, excludes ? &excluded : nullptr, window),
                 excludes ? all.excluding({excluded.text()}) : all, fromEpochMs(window.first * 60'000),
                 fromEpochMs(window.last * 60'000));
}

void intervalAgreesWithTheModel() {
    const qint64 period = pick(600'000, 20'000'000);
    const Duration delay(pick(0, 100'000'000));
    const ModelCron excluded;
    const ModelWindow window;
    const std::pair span{window.first * 60'000, window.last * 60'000};
    std::vector<Instant> expected;
    for (qint64 at = (span.first + period - 1) / period * period; at <= span.second; at += period) {
        if (!excluded.matches(window.local(at / 60'000))) {
            expected.push_back(fromEpochMs(at) + delay);
        }
    }
    const Schedule all = Schedule::parse(QString("@every %1ms").arg(period), {}, window.zone);
    checkAgainst(expected, all.excluding({excluded.text()}).delayedBy(delay), fromEpochMs(span.first) + delay,
                 fromEpochMs(span.second) + delay);
}

QString anyField() {
    static const QStringList pieces =
        QString("* ? L W # - / , 0 1 5 7 31 60 2030 99999999999 MON feb @at é").split(' ');
    QString field;
    for (int count = pick(1, 4); count > 0; --count) {
        field += pickOf(pieces);
    }
    return field;
}

void anyTextIsReadOrRefused() {
    QStringList fields = pickOf({"* * * * *", "0 0 0 ? * *", "0 0 0 * * ? *", "@every 1s"}).split(' ');
    fields[pick(0, int(fields.size()) - 1)] =
        pick(0, 9) > 0 ? anyField() : QString::fromStdString(*rc::gen::arbitrary<std::string>());
    const Instant after = fromEpochMs(*rc::gen::arbitrary<qint64>());
    try {
        const Schedule schedule = Schedule::parse(fields.join(' '));
        RC_ASSERT(schedule.next(after).value_or(Instant::max()) > after);
        RC_ASSERT(!schedule.describe().isEmpty());
    } catch (const InputError& error) {
        RC_ASSERT(!error.message().isEmpty() && !error.message().contains('\n'));
    }
}

void checkProperty(int runs, void (*property)()) {
    const rc::detail::TestParams params{.seed = 20'270'115, .maxSuccess = runs};
    const auto result =
        rc::detail::checkTestable([property] { property(); }, rc::detail::TestMetadata(), params);
    std::ostringstream report;
    rc::detail::printResultMessage(result, report);
    QVERIFY2(result.is<rc::detail::SuccessResult>(), report.str().c_str());
}

} // namespace

class PropertiesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cron() { checkProperty(400, cronAgreesWithTheModel); }
    void interval() { checkProperty(150, intervalAgreesWithTheModel); }
    void anyText() { checkProperty(4000, anyTextIsReadOrRefused); }
};

SOLOCRON_TEST(PropertiesTest)

} // namespace solocron::test

#include "properties_test.moc"
