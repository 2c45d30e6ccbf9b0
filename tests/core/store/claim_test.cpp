#include "core/store/rig.h"

namespace solocron::test {

/// node/claim.lua
class ClaimTest : public QObject {
    Q_OBJECT

    using Kind = store::Verdict::Kind;
    static constexpr Instant first = Rig::first;

    static store::Verdict pass(Caller& node, Instant cursor, Stretch firings, Instant next) {
        return node.claim({{node.job("job"), cursor, firings, false, next}}).at(0);
    }

private Q_SLOTS:
    void aFiringStartsOnceAndNeverEarly() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job")});
        Caller& b = rig.add("b", a.jobs);
        rig.setTime(first - 1ms);
        QCOMPARE(a.claim("job", first).kind, Kind::Moved);
        rig.setTime(first);
        const store::Grant grant = a.start("job", first);
        QCOMPARE(grant.run.fencingToken, epochMs(first) * 1000);
        QCOMPARE(rig.call({"PTTL", rig.keys().lease("job")}).number(), 120'000);
        const store::Verdict late = b.claim("job", first);
        QCOMPARE(late.kind, Kind::Moved);
        QCOMPARE(late.time, first + 10s);
    }

    void aPlainJobTakesTheShortWayUntilItChanges() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job"), defined("strict", "max_late = '1s'")});
        const auto isShort = [&](const QString& job) {
            const store::Grant grant = a.start(job, rig.now());
            a.finish(grant);
            return grant.plainUntil.has_value();
        };
        rig.setTime(first);
        QVERIFY(isShort("job") && !isShort("strict"));
        rig.advance(10s);
        QVERIFY(isShort("job") && !isShort("strict"));
        a.load({a.job("job"), defined("next", "after = ['job']")});
        rig.advance(10s);
        QVERIFY(!isShort("job"));
        QCOMPARE(rig.queued("next").size(), 1U);
    }

    void partsAndRunsWithNoSlotAreQueued() {
        Rig rig;
        Caller& a =
            rig.add("a", {defined("job"), defined("split", "shards = 3"), defined("each", "run_on = 'all'")});
        rig.add("b", a.jobs);
        rig.setTime(first);
        for (const auto& [job, count] : {std::pair{"job", 1U}, {"split", 3U}, {"each", 2U}}) {
            const store::Verdict verdict = a.claim(job, first, 0);
            QVERIFY(verdict.kind == Kind::Done && verdict.grants.empty());
            QCOMPARE(rig.queued(job).size(), count);
        }
        QCOMPARE(a.queued.size(), 6U);
    }

    void firingsThatArePassedOverShareOneRecord() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job", "max_late = '5s'")});
        rig.setTime(first + 36s);
        QCOMPARE(pass(a, first, {first, first + 20s, 3}, first + 30s).kind, Kind::Done);
        QVERIFY(a.claim("job", first + 30s).grants.empty());
        QCOMPARE(rig.outcomes("job"), "missed");
        QCOMPARE(rig.records("job").at(0).count, 4);
        QCOMPARE(a.passed, QStringList({"job missed 3", "job missed 1"}));
    }

    void aCursorThatIsNoFiringMovesWithNoRecord() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job")});
        rig.setTime(first);
        pass(a, first, {first, first, 0}, first + 5s);
        QCOMPARE(rig.cursor("job"), first + 5s);
        QCOMPARE(rig.outcomes("job"), "");
        QCOMPARE(pass(a, first + 5s, {first, first, 0}, first).kind, Kind::Moved);
    }

    void firingsBeforeTheCursorGetARecordAndLeaveIt() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job")});
        rig.setTime(first);
        pass(a, first, {first - 20s, first - 10s, 2}, first);
        QVERIFY(rig.records("job").at(0).reason.contains("time zone"));
        QCOMPARE(a.claim("job", first).grants.size(), 1U);
    }

    void aStretchIsSplitWhereAPauseBeginsAndEnds() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job")});
        rig.setTime(first + 5s);
        blockOn(rig.operations.pause({"job"}, 10s, ""));
        rig.setTime(first + 25s);
        const store::Verdict split = pass(a, first, {first, first + 20s, 3}, first + 30s);
        QVERIFY(split.kind == Kind::Split && split.time == first + 5s);
        pass(a, first, {first, first, 1}, first + 10s);
        QCOMPARE(pass(a, first + 10s, {first + 10s, first + 20s, 2}, first + 30s).time, first + 15s);
        a.claim("job", first + 10s);
        QCOMPARE(rig.outcomes("job"), "missed skipped");
    }

    void overlapDecidesWhatMeetsARun_data() {
        QTest::addColumn<QString>("overlap");
        QTest::addColumn<QString>("result");
        QTest::newRow("skip") << "skip" << "0 started, 0 queued, 0 ordered, skipped";
        QTest::newRow("queue") << "queue" << "0 started, 1 queued, 0 ordered, ";
        QTest::newRow("replace") << "replace" << "0 started, 1 queued, 1 ordered, ";
        QTest::newRow("allow") << "allow" << "1 started, 0 queued, 0 ordered, ";
    }

    void overlapDecidesWhatMeetsARun() {
        QFETCH(QString, overlap);
        QFETCH(QString, result);
        // The run that is going is of the same definition, or of one with other parts.
        for (const QString before : {"", "shards = 2", "run_on = 'all'", "overlap = 'allow'"}) {
            Rig rig;
            const JobPtr job = defined("job", "overlap = '" + overlap + "'");
            Caller& a = rig.add("a", {before.isEmpty() ? job : defined("job", before)});
            rig.setTime(first);
            QVERIFY(!a.claim("job", first).grants.empty() || a.take("job", 1).grants.size() == 1);
            for (const Run& run : rig.queued("job")) {
                blockOn(rig.operations.cancel("job", run.id));
            }
            rig.call({"DEL", rig.keys().problems("job")});
            a.load({job});
            rig.advance(10s);
            const size_t started = a.claim("job", rig.now()).grants.size() + a.take("job").grants.size();
            QCOMPARE(QString("%1 started, %2 queued, %3 ordered, %4")
                         .arg(started)
                         .arg(rig.queued("job").size())
                         .arg(a.beat().cancels.size())
                         .arg(rig.outcomes("job")),
                     result);
        }
    }

    void overlapIsJudgedAtTheScheduledTime() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job")});
        rig.setTime(first);
        const store::Grant grant = a.start("job", first);
        rig.advance(11s);
        a.finish(grant);
        QVERIFY(a.claim("job", first + 10s).grants.empty());
        QCOMPARE(rig.outcomes("job"), "succeeded skipped");
        QCOMPARE(rig.lastOutcome("job"), "succeeded");
    }

    void anotherDefinitionIsOutdated() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job")});
        rig.add("b", {defined("job", "retries = 1")});
        rig.setTime(first);
        QCOMPARE(a.claim("job", first).kind, Kind::Outdated);
        QCOMPARE(a.take("job").kind, Kind::Outdated);
    }

    void oddDataBreaksOnlyItsOwnRowWhichWritesNothing() {
        Rig rig;
        Caller& a = rig.add("a", {defined("one"), defined("odd", "shards = 2"), defined("two")});
        rig.call({"SET", rig.keys().queue("odd"), "odd"});
        rig.setTime(first);
        std::vector<store::Claim> claims;
        std::ranges::transform(a.jobs, std::back_inserter(claims), [](const JobPtr& job) {
            return store::Claim{job, first, {first, first, 1}, true, first + 10s};
        });
        const std::vector<store::Verdict> verdicts = a.claim(claims);
        QCOMPARE(verdicts.at(1).kind, Kind::Broken);
        QCOMPARE(verdicts.at(0).grants.size() + verdicts.at(2).grants.size(), 2U);
        QVERIFY(rig.cursor("odd") == first && rig.cursor("one") == first + 10s &&
                rig.cursor("two") == first + 10s);
        QVERIFY2(a.failures.at(0).startsWith("odd lib/queue.lua:"), qPrintable(a.failures.at(0)));
        QCOMPARE(a.take("odd").kind, Kind::Broken);
    }

    void aNodeThatTakesNoWorkGetsNoRows() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job")});
        rig.setTime(first);
        const auto isDeclined = [&] {
            return a.claim({{a.job("job"), first, {}, true, first + 10s}}).empty();
        };
        blockOn(rig.operations.setDrained("a", true));
        QVERIFY(isDeclined());
        blockOn(rig.operations.setDrained("a", false));
        a.beat(store::NodeRecord::State::Stopping);
        QVERIFY(isDeclined());
        QCOMPARE(rig.cursor("job"), first);
    }

    void aFullRedisGrantsNothingAndStillTakesAnEnd() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job"), defined("other")});
        rig.setTime(first);
        const store::Grant grant = a.start("job", first);
        rig.call({"CONFIG", "SET", "maxmemory", "1"});
        QVERIFY(refusalOf([&] { a.claim("other", first); }).contains("out of memory"));
        QVERIFY(refusalOf([&] { a.take("other"); }).contains("out of memory"));
        QVERIFY(refusalOf([&] { rig.trigger("other"); }).contains("out of memory"));
        QVERIFY(a.renew(grant) && a.beat().denial.isEmpty());
        a.finish(grant, Outcome::Succeeded, "printed");
        QCOMPARE(rig.outcomes("job"), "succeeded");
        QVERIFY(!rig.exists(rig.keys().output(grant.run.id)));
    }

    void aRunOfANodeThatWasSweptIsStillRecordedAsLost() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job")});
        Caller& b = rig.add("b", a.jobs);
        for (int second = 0; second < 7; ++second) {
            rig.advance(1s);
            b.beat();
        }
        a.start("job", first);
        rig.advance(3min);
        b.beat();
        QCOMPARE(rig.outcomes("job"), "lost");
    }
};

SOLOCRON_TEST(ClaimTest)

} // namespace solocron::test

#include "claim_test.moc"
