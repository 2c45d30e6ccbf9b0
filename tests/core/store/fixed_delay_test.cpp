#include "core/store/rig.h"

namespace solocron::test {

/// lib/fixed_delay.lua, through the scripts that use it.
class FixedDelayTest : public QObject {
    Q_OBJECT

    static JobPtr poller(const QString& keys = {}) { return defined("poll", keys, "@delay 2s"); }

    /// Moves the clock to the cursor and claims it, as a node would.
    static std::vector<store::Grant> fire(Rig& rig, Caller& node) {
        const Instant cursor = rig.cursor("poll").value();
        rig.setTime(std::max(cursor, rig.now()));
        node.beat();
        const JobPtr job = node.job("poll");
        return node.claim({{job, cursor, {cursor, cursor, 1}, true, job->schedule.afterRun(rig.now())}})
            .at(0)
            .grants;
    }

private Q_SLOTS:
    void theFirstComesAtOnceAndTheNextAfterTheEnd_data() {
        QTest::addColumn<QString>("outcome");
        for (const char* outcome : {"succeeded", "failed", "timed_out", "cancelled", "lost"}) {
            QTest::newRow(outcome) << outcome;
        }
    }

    void theFirstComesAtOnceAndTheNextAfterTheEnd() {
        QFETCH(QString, outcome);
        Rig rig;
        Caller& a = rig.add("a", {poller()});
        QVERIFY(rig.cursor("poll") <= rig.now() + 1ms);
        for (int round = 0; round < 3; ++round) {
            const store::Grant grant = fire(rig, a).at(0);
            QVERIFY(fire(rig, a).empty() && fire(rig, a).empty());
            rig.advance(700ms);
            a.finish(grant, outcomeNamed(outcome));
            QCOMPARE(rig.cursor("poll"), rig.now() + 2s);
        }
        QCOMPARE(rig.records("poll").size(), 3U);
    }

    void aDeadNodesRunEndsWhenItIsRecordedAsLost() {
        Rig rig;
        Caller& a = rig.add("a", {poller()});
        Caller& b = rig.add("b", a.jobs);
        QCOMPARE(fire(rig, a).size(), 1U);
        rig.advance(1s);
        a.die();
        QCOMPARE(rig.cursor("poll"), rig.now() + 2s);
        QCOMPARE(fire(rig, b).size(), 1U);
    }

    void itGoesOnThoughNothingReportsTheEnd() {
        Rig rig;
        Caller& a = rig.add("a", {poller("lease = '3s'")});
        QCOMPARE(fire(rig, a).size(), 1U);
        QVERIFY(fire(rig, a).empty());
        QCOMPARE(fire(rig, a).size(), 1U);
    }

    void itWaitsForRetriesAndForEveryPart() {
        Rig rig;
        Caller& a = rig.add("a", {poller("shards = 2\nretries = 1\nretry_delay = '3s'")});
        fire(rig, a);
        const std::vector<store::Grant> parts = a.take("poll").grants;
        a.finish(parts.at(0));
        fire(rig, a);
        QVERIFY(rig.queued("poll").empty());
        a.finish(parts.at(1), Outcome::Failed);
        fire(rig, a);
        fire(rig, a);
        const store::Grant retry = a.take("poll").grants.at(0);
        QVERIFY(retry.run.attempt == 2 && rig.queued("poll").empty());
        a.finish(retry);
        QCOMPARE(rig.cursor("poll"), rig.now() + 2s);
        fire(rig, a);
        QCOMPARE(rig.queued("poll").size(), 2U);
    }

    void aTriggeredRunCountsAndSoDoesOneThatMayOverlap() {
        Rig rig;
        Caller& a = rig.add("a", {poller("overlap = 'allow'")});
        a.finish(fire(rig, a).at(0));
        rig.trigger("poll");
        const store::Grant triggered = a.take("poll").grants.at(0);
        QVERIFY(fire(rig, a).empty());
        rig.advance(1s);
        a.finish(triggered);
        QCOMPARE(rig.cursor("poll"), rig.now() + 2s);
    }

    void aFiringThatNeverRunsIsFollowedByAnother() {
        Rig rig;
        Caller& a = rig.add("a", {poller()});
        a.finish(fire(rig, a).at(0), Outcome::Skipped);

        rig.trigger("poll");
        QVERIFY(fire(rig, a).empty());
        blockOn(rig.operations.cancel("poll", {}));
        a.finish(fire(rig, a).at(0));

        blockOn(rig.operations.pause({"poll"}, {}, ""));
        QVERIFY(fire(rig, a).empty() && fire(rig, a).empty());
        rig.advance(1ms);
        QCOMPARE(blockOn(rig.operations.resume({"poll"})).at(0)->dropped, 2);
        a.finish(fire(rig, a).at(0));

        rig.advance(2h);
        QVERIFY(fire(rig, a).empty());
        QCOMPARE(fire(rig, a).size(), 1U);
        QCOMPARE(rig.outcomes("poll"), "skipped cancelled succeeded skipped succeeded missed");
    }

    void aPartForAnAbsentNodeDoesNotHoldItUp() {
        Rig rig;
        Caller& a = rig.add("a", {poller("run_on = 'all'")});
        Caller& b = rig.add("b", a.jobs);
        fire(rig, a);
        b.die();
        a.finish(a.take("poll").grants.at(0));
        fire(rig, a);
        QCOMPARE(a.take("poll").grants.size(), 1U);
    }

    void aNewLengthCountsFromTheLastEnd() {
        Rig rig;
        Caller& a = rig.add("a", {poller()});
        a.finish(fire(rig, a).at(0));
        const Instant end = rig.now();
        rig.advance(1s);
        a.load({defined("poll", {}, "@delay 1h")});
        QCOMPARE(rig.cursor("poll"), end + 1h);
        a.load({defined("poll", {}, "@delay 3s")});
        QCOMPARE(rig.cursor("poll"), end + 3s);
    }
};

SOLOCRON_TEST(FixedDelayTest)

} // namespace solocron::test

#include "fixed_delay_test.moc"
