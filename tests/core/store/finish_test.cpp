#include "core/store/rig.h"

#include <QRegularExpression>

namespace solocron::test {

/// node/finish.lua, succeed.lua, renew.lua and output.lua
class FinishTest : public QObject {
    Q_OBJECT

    using Reported = store::Reported;
    static constexpr Instant first = Rig::first;

    static QString notifying() { return "notify = { url = 'http://x.test' }\n"; }

    /// Starts the first firing on `away`, and has `other` record it as lost.
    static store::Grant startAndLose(Rig& rig, Caller& away, Caller& other) {
        rig.setTime(first);
        store::Grant grant = away.start("job", first);
        for (int second = 0; second < 8; ++second) {
            rig.advance(1s);
            other.beat();
        }
        return grant;
    }

    static void runAll(Caller& node, const QString& job) {
        for (auto grants = node.take(job).grants; !grants.empty(); grants = node.take(job).grants) {
            node.finish(grants.at(0));
        }
    }

private Q_SLOTS:
    void anEndFreesTheLeaseAndKeepsRecordAndOutput() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job", "keep_runs = 1")});
        QStringList ids;
        for (const Instant firing : {first, first + 10s}) {
            rig.setTime(firing);
            const store::Grant grant = a.start("job", firing);
            a.print(grant, {{0, "so far"}});
            QCOMPARE(rig.call({"HGET", rig.keys().output(grant.run.id), "head"}).bytes, "so far");
            QCOMPARE(a.finish(grant, Outcome::Succeeded, "so far, and all"), Reported::Done);
            a.print(grant, {{0, "stale"}});
            ids += grant.run.id;
        }
        QCOMPARE(rig.outcomes("job"), "succeeded");
        QVERIFY(!rig.exists(rig.keys().lease("job")) && !rig.exists(rig.keys().running(a.holder())));
        QVERIFY(!rig.exists(rig.keys().output(ids[0])));
        QCOMPARE(rig.call({"HGET", rig.keys().output(ids[1]), "head"}).bytes, "so far, and all");
        QCOMPARE(rig.call({"HGET", rig.keys().meta(), "output_bytes"}).number(), 256 + 15);
    }

    void aRetryThatAnOrderToCancelPreventsHasARecord() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job", "retries = 1")});
        rig.setTime(first);
        const store::Grant grant = a.start("job", first);
        blockOn(rig.operations.cancel("job", {}));
        a.finish(grant, Outcome::Failed);
        QCOMPARE(rig.outcomes("job"), "failed cancelled");
        QVERIFY(rig.queued("job").empty() && rig.lastOutcome("job") == "failed");
    }

    void theShortWayDeclinesOnceTheJobIsNoLongerPlain() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job", "overlap = 'queue'")});
        rig.setTime(first);
        a.finish(a.start("job", first));
        rig.advance(10s);
        QCOMPARE(a.report(a.start("job", rig.now()), Outcome::Succeeded), Reported::Done);
        QCOMPARE(rig.store.requests.back().script, "node/succeed");
        rig.advance(10s);
        const store::Grant grant = a.start("job", rig.now());
        a.beat();
        rig.trigger("job");
        QCOMPARE(a.report(grant, Outcome::Succeeded), Reported::NotPlain);
        QCOMPARE(a.finish(grant), Reported::DoneWithQueuedRuns);
        QCOMPARE(rig.outcomes("job"), "succeeded succeeded succeeded");
    }

    void aFailureIsRetriedLaterEachTimeAndThenAlerts() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job", notifying() + "retries = 2\nretry_delay = '1s'")});
        rig.trigger("job");
        for (const Duration delay : {1s, 2s}) {
            QCOMPARE(a.finish(a.take("job").grants.at(0), Outcome::Failed), Reported::DoneWithQueuedRuns);
            QCOMPARE(a.take("job").time, rig.now() + delay);
            QCOMPARE(rig.alerts("job"), "");
            rig.advance(delay);
        }
        QCOMPARE(a.finish(a.take("job").grants.at(0), Outcome::TimedOut), Reported::Done);
        a.finish(a.start("job", first));
        QCOMPARE(rig.alerts("job"), "timed_out recovered");
        QCOMPARE(rig.records("job").at(0).reason, "a \"reason\"");
    }

    void aRunThatNeverBeganIsRecordedOrWaitsForItsLock() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job")});
        rig.setTime(first);
        a.finish(a.start("job", first), Outcome::Skipped);
        QVERIFY(rig.lastOutcome("job") == "skipped" && !rig.records("job").at(0).startedAt);
        const Instant oldest = rig.backfill("job", 2).at(0).scheduledAt;
        a.finish(a.take("job").grants.at(0), Outcome::Skipped);
        QVERIFY(a.take("job").grants.empty());
        rig.advance(1s);
        QCOMPARE(a.take("job").grants.at(0).run.scheduledAt, oldest);
    }

    void oddDataLosesOnlyTheRecord() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job"), defined("other")});
        rig.call({"MSET", rig.keys().problems("job"), "odd", rig.keys().runs("other"), "odd"});
        rig.setTime(first);
        a.finish(a.start("job", first), Outcome::Failed);
        a.finish(a.start("other", first));
        QVERIFY(a.failures.at(0).startsWith("job lib/history.lua:"));
        QVERIFY(a.failures.at(1).contains("WRONGTYPE") && a.failures.at(1).endsWith("runs:other"));
        QVERIFY(!rig.exists(rig.keys().lease("job")) && !rig.exists(rig.keys().running(a.holder())));
    }

    void aLateReportOfTheLatestRunCountsInFull() {
        Rig rig;
        Caller& a =
            rig.add("a", {defined("job", notifying() + "lease = '2s'"), defined("next", "after = ['job']")});
        const store::Grant grant = startAndLose(rig, a, rig.add("b", a.jobs));
        QCOMPARE(rig.outcomes("job"), "lost");
        a.finish(grant);
        QCOMPARE(rig.outcomes("job") + ", " + rig.lastOutcome("job"), "succeeded, succeeded");
        QCOMPARE(rig.alerts("job"), "lost recovered");
        QCOMPARE(rig.queued("next").size(), 1U);
    }

    void aLateReportAfterANewerRunCorrectsOnlyItsOwnRecord_data() {
        QTest::addColumn<bool>("hasSucceeded");
        QTest::newRow("a success") << true;
        QTest::newRow("a failure") << false;
    }

    void aLateReportAfterANewerRunCorrectsOnlyItsOwnRecord() {
        QFETCH(bool, hasSucceeded);
        Rig rig;
        Caller& a = rig.add("a", {defined("job", notifying() + "lease = '2s'\nretries = 1"),
                                  defined("next", "after = ['job']")});
        Caller& b = rig.add("b", a.jobs);
        const store::Grant grant = startAndLose(rig, a, b);
        rig.setTime(first + 10s);
        b.finish(b.start("job", rig.now()), hasSucceeded ? Outcome::Cancelled : Outcome::Succeeded);
        const QRegularExpression others("^(job:(?!job failure)|queue:|alerts)");
        const QStringList before = rig.state().filter(others);
        a.finish(grant, hasSucceeded ? Outcome::Succeeded : Outcome::Failed);
        QCOMPARE(rig.field("job", "failure"), "");
        QCOMPARE(rig.outcomes("job"), hasSucceeded ? "succeeded cancelled" : "failed succeeded");
        QCOMPARE(differences(before, rig.state().filter(others)), "");
    }

    void aLeaseIsRenewedOnlyForItsHolderOrTakenBackFromNobody() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job", "lease = '2s'")});
        Caller& b = rig.add("b", a.jobs);
        const store::Grant grant = startAndLose(rig, a, b);
        QVERIFY(!a.renew(grant));
        QVERIFY(a.renew(grant, true));
        QCOMPARE(rig.outcomes("job"), "");
        rig.advance(1s);
        QVERIFY(a.renew(grant));
        QCOMPARE(rig.call({"PTTL", rig.keys().lease("job")}).number(), 2000);
        rig.advance(3s);
        const store::Grant newer = b.start("job", first + 10s);
        QVERIFY(!a.renew(grant, true) && b.renew(newer));
    }

    void eachFiringOfABackfillIsFollowedInOrder() {
        Rig rig;
        Caller& a = rig.add("a", {defined("dump"), defined("upload", "after = ['dump']"),
                                  defined("tell", "after = ['upload']\noverlap = 'replace'")});
        const std::vector<Run> dumps = rig.backfill("dump", 3);
        for (const char* job : {"dump", "upload", "tell"}) {
            runAll(a, job);
            const std::vector<Run> runs = rig.records(job);
            QCOMPARE(rig.outcomes(job), "succeeded succeeded succeeded");
            QVERIFY(std::ranges::is_sorted(runs, {}, &Run::fencingToken));
            QVERIFY(std::ranges::equal(runs, dumps, {}, &Run::scheduledAt, &Run::scheduledAt));
        }
    }

    void aFanInMatchesBackfillsByTheirFirings() {
        Rig rig;
        Caller& a = rig.add("a", {defined("one"), defined("two"), defined("both", "after = ['one', 'two']")});
        const std::vector<Run> firings = rig.backfill("one", 3);
        rig.backfill("two", 3);
        runAll(a, "one");
        QVERIFY(rig.queued("both").empty());
        runAll(a, "two");
        runAll(a, "both");
        QVERIFY(std::ranges::equal(rig.records("both"), firings, {}, &Run::scheduledAt, &Run::scheduledAt));
        QVERIFY(!rig.exists(rig.keys().backfilled("both")));
    }

    void aFiringSucceedsOnlyWithAllItsParts() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job", "shards = 2"), defined("next", "after = ['job']")});
        for (const Outcome outcome : {Outcome::Failed, Outcome::Succeeded}) {
            rig.trigger("job");
            const std::vector<store::Grant> shards = a.take("job").grants;
            a.finish(shards.at(0), outcome);
            QVERIFY(rig.queued("next").empty());
            a.finish(shards.at(1));
            QCOMPARE(rig.lastOutcome("job"), nameOf(outcome));
        }
        QCOMPARE(rig.queued("next").size(), 1U);
    }
};

SOLOCRON_TEST(FinishTest)

} // namespace solocron::test

#include "finish_test.moc"
