#include "base/error.h"
#include "core/schedule/models.h"
#include "schedule/duration.h"
#include "schedule/schedule.h"
#include "support/main/suite.h"

#include <rapidcheck.h>

#include <functional>
#include <set>

namespace solocron::test {
namespace {

/// A fixed job works through every local minute once, as the clock passes it or leaps over it.
std::vector<Instant> modelFirings(const ModelCron& cron, const ModelWindow& window,
                                  const std::function<bool(qint64)>& hasLocalMinute) {
    std::vector<Instant> firings;
    qint64 reached = window.local(window.first - 1);
    for (qint64 at = window.first; at <= window.last; ++at) {
        bool fires = false;
        for (qint64 local = cron.isFixed() ? reached + 1 : window.local(at); local <= window.local(at);
             ++local) {
            fires |= hasLocalMinute(local);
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
    const auto isLeft = [&](qint64 local) {
        return cron.matches(local) && !(excludes && excluded.matches(local));
    };
    checkAgainst(modelFirings(cron, window, isLeft), excludes ? all.excluding({excluded.text()}) : all,
                 fromEpochMs(window.first * 60'000), fromEpochMs(window.last * 60'000));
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

/// The model moves each day's firings by themselves, and a set makes one of those that meet.
void shiftAgreesWithTheModel() {
    ModelCron cron;
    cron.weekday = ModelField::any(0, 6, 2);
    const ModelWindow window;
    const ModelHolidays holidays(window);
    const Shift shift = pick(0, 1) == 0 ? Shift::Before : Shift::After;
    const Duration delay(pick(0, 1) * pick(0, 100'000'000));
    RC_LOG() << (cron.text() + " less " + holidays.texts.join(", ") + " in " + window.zone).toStdString();
    std::set<qint64> landings;
    const qint64 firstTime = *cron.hour.values.begin() * 60 + *cron.minute.values.begin();
    for (int offset = -ModelHolidays::reach; offset <= ModelHolidays::reach; ++offset) {
        if (const qint64 local = (window.changeAt / 1440 + offset) * 1440 + firstTime; cron.matches(local)) {
            landings.insert(holidays.landingOf(local, shift) / 1440);
        }
    }
    std::vector<Instant> expected = modelFirings(cron, window, [&](qint64 local) {
        return cron.minute.has(int(local % 60)) && cron.hour.has(int(local / 60 % 24)) &&
               landings.contains(local / 1440);
    });
    std::ranges::for_each(expected, [&](Instant& at) { at += delay; });
    checkAgainst(expected,
                 Schedule::parse(cron.text(), {}, window.zone)
                     .excluding(holidays.texts)
                     .shifted(shift)
                     .delayedBy(delay),
                 fromEpochMs(window.first * 60'000) + delay, fromEpochMs(window.last * 60'000) + delay);
}

/// A single firing lands on the first instant at which the local clock has reached its new time.
void shiftOfOneFiringAgreesWithTheModel() {
    const ModelWindow window;
    const ModelHolidays holidays(window);
    const Shift shift = pick(0, 1) == 0 ? Shift::Before : Shift::After;
    const qint64 at = window.changeAt + pick(-3, 3) * 1440 + pick(-120, 120);
    const qint64 landing = holidays.landingOf(window.local(at), shift);
    qint64 expected = landing == window.local(at) ? at : landing - 1440;
    while (window.local(expected) < landing) {
        ++expected;
    }
    const Schedule once =
        Schedule::parse("@at " + formatScheduled(fromEpochMs(at * 60'000)), {}, window.zone);
    checkAgainst({fromEpochMs(expected * 60'000)}, once.excluding(holidays.texts).shifted(shift),
                 fromEpochMs((at - 30 * 1440) * 60'000), fromEpochMs((at + 30 * 1440) * 60'000));
}

/// After any run, the next firing is the first allowed moment that is at least the delay later.
void fixedDelayAgreesWithTheModel() {
    const Duration delay(pick(100, 20'000'000));
    const ModelCron excluded;
    const ModelWindow window;
    const Instant end = fromEpochMs(window.first * 60'000 + pick(0, 59'999));
    const Schedule all = Schedule::parse(QString("@delay %1ms").arg(delay.count()), {}, window.zone);
    RC_ASSERT(all.first(end) == end && all.afterRun(end) == end + delay);
    RC_ASSERT(!all.next(end) && !all.previous(end) && !all.between(end, end + 24h));

    const Instant horizon = end + 72h;
    Instant expected = end + delay;
    while (expected < horizon && excluded.matches(window.local(epochMs(expected) / 60'000))) {
        expected = std::chrono::floor<std::chrono::minutes>(expected) + 1min;
    }
    const Instant found = all.excluding({excluded.text()}).afterRun(end).value_or(horizon);
    RC_ASSERT(std::min(found, horizon) == std::min(expected, horizon));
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
    QStringList fields =
        pickOf({"* * * * *", "0 0 0 ? * *", "0 0 0 * * ? *", "@every 1s", "@delay 1s"}).split(' ');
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
    void shift() { checkProperty(200, shiftAgreesWithTheModel); }
    void shiftOfOneFiring() { checkProperty(300, shiftOfOneFiringAgreesWithTheModel); }
    void fixedDelay() { checkProperty(200, fixedDelayAgreesWithTheModel); }
    void anyText() { checkProperty(4000, anyTextIsReadOrRefused); }
};

SOLOCRON_TEST(PropertiesTest)

} // namespace solocron::test

#include "properties_test.moc"
