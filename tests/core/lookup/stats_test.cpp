#include "client/lookup/day_stats.h"
#include "core/lookup/looked_at.h"

#include <QRandomGenerator>

namespace solocron::test {

class StatsTest : public QObject {
    Q_OBJECT

    static constexpr Instant first = Rig::first;

    static std::vector<client::DayStats> daysOf(LookedAt& rig, int days = 90) {
        return blockOn(rig.console.stats({"job"}, days));
    }

    /// Newest day first, as "2027-01-16: 1 failed; 2027-01-15: 2 succeeded 1 lost".
    static QString counts(LookedAt& rig) {
        QStringList days;
        for (const client::DayStats& day : daysOf(rig)) {
            days += day.date() + ':';
            for (size_t index = 0; index < day.counts.size(); ++index) {
                if (const qint64 count = day.counts.at(index); count > 0) {
                    days.last() += QString(" %1 %2").arg(count).arg(nameOf(day.outcomes.at(index)));
                }
            }
        }
        return days.join("; ");
    }

    static store::Grant startAndDie(LookedAt& rig, Caller& node) {
        rig.setTime(first);
        store::Grant grant = node.start("job", first);
        node.die();
        return grant;
    }

private Q_SLOTS:
    void durationsAreCloseToTheExactOnesThoughTheRecordsAreGone_data() {
        QTest::addColumn<int>("longest");
        QTest::newRow("milliseconds") << 30;
        QTest::newRow("minutes") << 200'000;
    }

    void durationsAreCloseToTheExactOnesThoughTheRecordsAreGone() {
        QFETCH(int, longest);
        LookedAt rig;
        Caller& a = rig.add("a", {defined("job", "keep_runs = 1\nlease = '10m'", "@every 5m")});
        QRandomGenerator random(longest);
        std::vector<qint64> lengths;
        int shortWays = 0;
        for (int run = 0; run < 100; ++run) {
            rig.setTime(*rig.cursor("job"));
            const store::Grant grant = a.start("job", rig.now());
            lengths.push_back(random.bounded(1 + random.bounded(longest)));
            rig.advance(Duration(lengths.back()));
            shortWays += grant.plainUntil && run % 10 != 0 ? 1 : 0;
            a.finish(grant, run % 10 == 0 ? Outcome::Failed : Outcome::Succeeded);
        }
        QVERIFY(shortWays > 50);
        QCOMPARE(rig.call({"XLEN", rig.keys().runs("job")}).number(), 1);
        QCOMPARE(counts(rig), "2027-01-15: 90 succeeded 10 failed");

        std::ranges::sort(lengths);
        const client::DayStats day = daysOf(rig).at(0);
        QCOMPARE(day.longest->count(), lengths.back());
        for (const auto& [shown, exact] :
             {std::pair(*day.median, lengths[49]), std::pair(*day.p95, lengths[94])}) {
            QVERIFY2(std::abs(shown.count() - exact) <= std::max<qint64>(exact / 20, 1),
                     qPrintable(QString("%1 for %2").arg(shown.count()).arg(exact)));
        }
    }

    void plainRunsOfOneRoundedDurationStillNoteTheLongestAndTheDay() {
        LookedAt rig;
        Caller& a = rig.add("a", {defined("job", "", "@every 4h")});
        for (const Duration length : {1020ms, 1030ms, 1025ms, 1010ms, 1015ms}) {
            rig.setTime(*rig.cursor("job"));
            const store::Grant grant = a.start("job", rig.now());
            QVERIFY(grant.plainUntil || rig.now() == first);
            rig.advance(length);
            a.finish(grant);
        }
        QCOMPARE(counts(rig), "2027-01-16: 1 succeeded; 2027-01-15: 4 succeeded");
        QVERIFY(daysOf(rig).at(0).longest == 1015ms && daysOf(rig).at(1).longest == 1030ms);
    }

    void ninetyDaysAreKeptAndNoMore() {
        LookedAt rig;
        Caller& a = rig.add("a", {defined("job", "keep_runs = 1", "@at 2099-01-01T00:00:00Z")});
        for (int day = 0; day < 95; ++day) {
            rig.setTime(first + day * 24h);
            rig.runOnce(a, "job", Duration(1000 + day));
        }
        const std::vector<client::DayStats> days = daysOf(rig);
        QCOMPARE(days.size(), 90U);
        QVERIFY(days.front().median == 1094ms && days.back().median == 1005ms);
        QCOMPARE(daysOf(rig, 2).size(), 2U);
        QCOMPARE(rig.call({"LLEN", rig.keys().days("job")}).number(), 90);

        a.historyLimit = 1024;
        rig.advance(24h);
        rig.runOnce(a, "job", 1s);
        QVERIFY(rig.call({"LLEN", rig.keys().days("job")}).number() < 20);
    }

    void eachPassedOverFiringCountsOnceThoughTheyShareARecord() {
        LookedAt rig;
        Caller& a = rig.add("a", {defined("job")});
        blockOn(rig.operations.pause({"job"}, {}, ""));
        for (int firing = 0; firing < 3; ++firing) {
            rig.setTime(first + firing * 10s);
            a.claim("job", rig.now());
        }
        blockOn(rig.operations.resume({"job"}));
        rig.setTime(first + 75s);
        a.claim({{a.job("job"), first + 30s, {first + 30s, first + 60s, 4}, false, first + 70s}});
        QCOMPARE(rig.outcomes("job"), "skipped missed");
        QCOMPARE(counts(rig), "2027-01-15: 3 skipped 4 missed");
        QVERIFY(!daysOf(rig).at(0).median);
    }

    void aLateReportTakesBackItsLostRun() {
        LookedAt rig;
        Caller& a = rig.add("a", {defined("job")});
        const store::Grant grant = startAndDie(rig, a);
        QCOMPARE(counts(rig), "2027-01-15: 1 lost");
        a.finish(grant, Outcome::TimedOut);
        a.finish(grant, Outcome::TimedOut);
        QCOMPARE(counts(rig), "2027-01-15: 1 timed_out");
    }

    void aLateReportCorrectsAnEarlierDay() {
        LookedAt rig;
        Caller& a = rig.add("a", {defined("job", "retries = 1\nrerun_lost = true")});
        const store::Grant grant = startAndDie(rig, a);
        rig.advance(24h);
        a.finish(grant);
        QCOMPARE(counts(rig), "2027-01-16: 1 succeeded");
    }

    void oddDataIsPassedOverAndForgettingLeavesNothing() {
        LookedAt rig;
        Caller& a = rig.add("a", {defined("job", "", "@at 2099-01-01T00:00:00Z")});
        rig.call({"HSET", rig.keys().tallies(), "job", "\xff x"});
        rig.call(
            {"RPUSH", rig.keys().days("job"), "", "20832 x = s= z9=1 s1=y", "99999999999999999999 1 s1=1"});
        rig.runOnce(a, "job", 1s);
        QCOMPARE(counts(rig), "2027-01-15: 1 succeeded");
        a.beat(store::NodeRecord::State::Stopped);
        blockOn(rig.operations.forget("job"));
        QVERIFY(!rig.exists(rig.keys().tallies()) && !rig.exists(rig.keys().days("job")));
    }
};

SOLOCRON_TEST(StatsTest)

} // namespace solocron::test

#include "stats_test.moc"
