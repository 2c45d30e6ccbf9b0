#include "core/store/rig.h"

namespace solocron::test {

/// node/join.lua, restore.lua and requeue.lua
class RecoveryTest : public QObject {
    Q_OBJECT

    using Requeued = store::Requeued;
    static constexpr Instant first = Rig::first;

    /// Two nodes, and a triggered run that `a` remembers as queued.
    struct Scene : Rig {
        explicit Scene(const QString& lines = {})
            : a(add("a", {defined("job", lines)})), b(add("b", a.jobs)) {
            advance(1ms);
            save();
            advance(1ms);
            trigger("job");
            remembered = blockOn(store::readQueues(&store.redis(), &keys(), now(), 100));
            advance(1s);
            a.beat();
            b.beat();
        }

        void wipe() {
            advance(1ms);
            call({"FLUSHDB"});
        }
        QStringList both() const { return {a.session.holder(), b.session.holder()}; }
        std::vector<Requeued> requeue() { return blockOn(store::requeue(&a.session, remembered)); }

        Caller& a;
        Caller& b;
        std::vector<store::QueuedRun> remembered;
    };

    static store::Memory memoryOf(const char* kind, const store::Grant& grant) {
        return {kind, "job", grant.record};
    }

private Q_SLOTS:
    void everyKindOfLossIsNoticed() {
        Scene scene;
        const auto cause = [&] {
            QTest::qVerify(refusalOf([&] { scene.a.beat(); }).contains("wiped"), "refused", "", __FILE__,
                           __LINE__);
            scene.a.recover();
            const redis::Reply events = scene.call({"XREVRANGE", scene.keys().events(), "+", "-"});
            return std::ranges::find(events.items, "recover",
                                     [](const redis::Reply& each) { return each[1][1].bytes; })
                ->items[1][7]
                .text();
        };
        scene.rollBack();
        QCOMPARE(cause(), "Redis went back to older data");
        scene.call({"HSET", scene.keys().meta(), "server", "another"});
        QCOMPARE(cause(), "Redis restarted or failed over");
        scene.wipe();
        QCOMPARE(cause(), "Redis lost its data");
    }

    void claimsWaitForEveryNodeAndThenDoubtWhatWasDue() {
        Scene scene;
        scene.wipe();
        scene.a.recover(scene.both());
        scene.a.offer({.job = scene.a.job("job"), .cursor = first});
        QVERIFY(scene.a.beat().isRecovering && scene.addNewcomer("c").join());
        QVERIFY(scene.a.claim({{scene.a.job("job"), first, {}, true, first + 10s}}).empty());
        QVERIFY(scene.requeue().empty());
        scene.setTime(first + 11s);
        const store::Verdict both =
            scene.a.claim({{scene.a.job("job"), first, {first, first + 10s, 2}, false, first + 20s}}).at(0);
        QCOMPARE(both.kind, store::Verdict::Kind::Split);
        QVERIFY(scene.a.claim("job", first).grants.empty());
        QCOMPARE(scene.requeue(), std::vector{Requeued::Queued});
        QVERIFY(scene.a.take("job").grants.empty());
        QCOMPARE(scene.outcomes("job"), "lost lost");
        QCOMPARE(scene.a.claim("job", first + 10s).grants.size(), 1U);
    }

    void pausesDrainsAndStrayRunsArePutRight() {
        Scene scene;
        const store::Grant stray = scene.a.take("job").grants.at(0);
        scene.a.restore({{"pause", "job", R"({"from":1,"changed_at":5,"reason":"later"})"}, {"drained"}});
        scene.a.restore(
            {{"pause", "job", R"({"from":1,"changed_at":4})"}, {"ended", {}, stray.run.id.toUtf8()}});
        QCOMPARE(blockOn(scene.operations.resume({"job"})).at(0)->reason, "later");
        QCOMPARE(scene.a.beat().drained, QStringList{"a"});
        QVERIFY(scene.outcomes("job") == "lost" && !scene.exists(scene.keys().lease("job")));
    }

    void aQueuedRunIsPutBackOnceWithItsId_data() {
        QTest::addColumn<bool>("isWipe");
        QTest::newRow("wipe") << true;
        QTest::newRow("rollback") << false;
    }

    void aQueuedRunIsPutBackOnceWithItsId() {
        QFETCH(bool, isWipe);
        Scene scene;
        isWipe ? scene.wipe() : scene.rollBack();
        scene.a.recover(scene.both());
        scene.b.recover(scene.both());
        QCOMPARE(scene.requeue(), std::vector{Requeued::Queued});
        scene.advance(1s);
        QCOMPARE(scene.b.take("job").grants.at(0).run.id, scene.remembered.at(0).id);
        QCOMPARE(scene.requeue(), std::vector{Requeued::NotNeeded});
    }

    void aTriggerBeforeAnyNodeHasNoticedARollbackHidesNothing() {
        Scene scene;
        scene.rollBack();
        scene.advance(1s);
        scene.trigger("job");
        QVERIFY(refusalOf([&] { scene.a.beat(); }).contains("wiped"));
        scene.a.recover(scene.both());
        scene.b.recover(scene.both());
        QCOMPARE(scene.requeue(), std::vector{Requeued::Queued});
        QCOMPARE(scene.queued("job").size(), 2U);
    }

    void norDoesASecondLossBeforeTheRunIsBack() {
        Scene scene;
        scene.rollBack();
        scene.a.recover(scene.both());
        scene.advance(1s);
        scene.call({"HSET", scene.keys().meta(), "server", "another"});
        scene.a.recover(scene.both());
        scene.b.recover(scene.both());
        QCOMPARE(scene.requeue(), std::vector{Requeued::Queued});
    }

    void aRunThatHasLeftTheQueueIsNotPutBack_data() {
        QTest::addColumn<QString>("how");
        for (const char* how : {"taken", "seen to leave", "in data that was kept"}) {
            QTest::newRow(how) << how;
        }
    }

    void aRunThatHasLeftTheQueueIsNotPutBack() {
        QFETCH(QString, how);
        Scene scene;
        const store::Grant grant = scene.b.take("job").grants.at(0);
        const Instant seenGone = scene.now();
        if (how.contains("kept")) {
            scene.call({"HSET", scene.keys().meta(), "server", "another"});
        } else {
            scene.wipe();
        }
        scene.a.recover(scene.both());
        scene.b.recover(scene.both(),
                        how == "taken" ? std::vector{memoryOf("taken", grant)} : std::vector<store::Memory>(),
                        how == "seen to leave" ? seenGone : Instant());
        QCOMPARE(scene.requeue(), std::vector{Requeued::NotNeeded});
        QVERIFY(scene.queued("job").empty());
    }

    void besideTheLastReleaseAQueuedRunIsRecordedAsLost() {
        Scene scene;
        scene.wipe();
        scene.a.join(scene.both());
        scene.call({"HSET", scene.keys().expected(), scene.b.holder(), "1"});
        scene.a.recover();
        QCOMPARE(scene.requeue(), std::vector{Requeued::Lost});
        QCOMPARE(scene.outcomes("job"), "lost");
    }

    void aRunThatARollbackQueuesAgainLeavesTheQueue() {
        for (const char* kind : {"held", "taken"}) {
            Scene scene;
            scene.save();
            const store::Grant grant = scene.b.take("job").grants.at(0);
            scene.rollBack();
            scene.b.recover({}, {memoryOf(kind, grant)});
            QVERIFY(scene.queued("job").empty());
            QCOMPARE(scene.outcomes("job"),
                     scene.exists(scene.keys().running(scene.b.holder())) ? "" : "lost");
            QCOMPARE(scene.outcomes("job").isEmpty(), kind == QByteArray("held"));
        }
    }

    void aForgottenRunIsRecordedButItsRetryDoesNotStartTwice() {
        Scene scene("retries = 1\nretry_delay = '0s'");
        const store::Grant failed = scene.a.take("job").grants.at(0);
        scene.a.finish(failed, Outcome::Failed);
        scene.advance(1s);
        const store::Grant retry = scene.b.take("job").grants.at(0);
        scene.wipe();
        scene.b.recover(scene.both(), {memoryOf("held", retry)});
        scene.a.recover(scene.both());
        // It never had the reply to its report.
        scene.a.finish(failed, Outcome::Failed);
        QCOMPARE(scene.outcomes("job"), "failed");
        QVERIFY(scene.queued("job").empty());
    }

    void whatFollowsAForgottenReportStartsOnlyIfNobodyMayHaveStartedIt_data() {
        QTest::addColumn<QString>("sequel");
        QTest::addColumn<QString>("delay");
        QTest::addColumn<bool>("doAllReport");
        QTest::addColumn<bool>("starts");
        QTest::newRow("a retry, and a node is absent") << "job" << "1s" << false << false;
        QTest::newRow("a retry, and all report back") << "job" << "1s" << true << true;
        QTest::newRow("a retry that was not yet due") << "job" << "3s" << false << true;
        QTest::newRow("a follower, and a node is absent") << "then" << "1s" << false << false;
        QTest::newRow("a follower, and all report back") << "then" << "1s" << true << true;
    }

    void whatFollowsAForgottenReportStartsOnlyIfNobodyMayHaveStartedIt() {
        QFETCH(QString, sequel);
        QFETCH(QString, delay);
        QFETCH(bool, doAllReport);
        QFETCH(bool, starts);
        Rig rig;
        Caller& a = rig.add("a", {defined("job", "retries = 1\nretry_delay = '" + delay + "'"),
                                  defined("then", "after = ['job']")});
        Caller& b = rig.add("b", a.jobs);
        rig.setTime(first);
        const store::Grant grant = a.claim("job", first).grants.at(0);
        rig.advance(2s);
        rig.call({"FLUSHDB"});
        const QStringList both{a.session.holder(), b.session.holder()};
        a.recover(both);
        // Redis may have had this report before, and b may then have run what follows from it.
        a.report(grant, sequel == "job" ? Outcome::Failed : Outcome::Succeeded, {}, first);
        if (doAllReport) {
            b.recover(both);
        }
        rig.advance(6s);
        a.beat();
        QCOMPARE(a.take(sequel).grants.size(), starts ? 1U : 0U);
        QCOMPARE(rig.outcomes(sequel).contains("lost"), !starts);
    }

    void aRetryThatMetALockBeforeALossDoesNotStartTwice() {
        Scene scene("retries = 1\nretry_delay = '0s'");
        scene.a.finish(scene.a.take("job").grants.at(0), Outcome::Failed);
        scene.advance(1s);
        const store::Grant refused = scene.a.take("job").grants.at(0);
        const Instant refusedAt = scene.now();
        scene.a.finish(refused, Outcome::Skipped);
        scene.advance(2s);
        const store::Grant retry = scene.b.take("job").grants.at(0);
        scene.wipe();
        scene.b.recover(scene.both(), {memoryOf("held", retry)});
        scene.a.recover(scene.both(), {memoryOf("held", refused)});
        // It never had the reply to its report.
        scene.a.report(refused, Outcome::Skipped, {}, refusedAt);
        QVERIFY(scene.queued("job").empty());
        QCOMPARE(scene.outcomes("job"), "lost");
    }

    /// Its own dead node never reports back, so doubt would cancel every such rerun.
    void aRunThatIsLostAfterARollbackIsRerunThoughANodeIsAbsent() {
        Scene scene("rerun_lost = true\nlease = '1s'");
        scene.a.take("job");
        scene.save();
        scene.advance(1ms);
        scene.b.beat();
        scene.rollBack();
        scene.b.recover(scene.both());
        scene.advance(6s);
        scene.b.beat();
        scene.a.die();
        scene.advance(1s);
        QCOMPARE(scene.b.take("job").grants.size(), 1U);
    }

    void aRerunThatARollbackMakesAgainDoesNotStartTwice() {
        Scene scene("rerun_lost = true\nlease = '1s'");
        scene.a.take("job");
        scene.save();
        scene.advance(1ms);
        scene.a.die();
        const store::Grant rerun = scene.b.take("job").grants.at(0);
        scene.rollBack();
        scene.b.recover({}, {memoryOf("held", rerun)});
        scene.advance(6s);
        scene.a.die();
        QCOMPARE(scene.outcomes("job"), "lost");
        QVERIFY(scene.queued("job").empty());
    }

    void norDoesOneThatAGuardMakesBeforeAnyNodeHasNoticedTheRollback() {
        Scene scene("rerun_lost = true\nlease = '1s'");
        scene.a.take("job");
        scene.save();
        scene.advance(1ms);
        scene.a.die();
        const store::Grant rerun = scene.b.take("job").grants.at(0);
        scene.rollBack();
        scene.advance(1ms);
        scene.a.die();
        // As a restart would. The guard's number is too close to the last for a gap to show.
        scene.call({"HDEL", scene.keys().meta(), "epoch"});
        scene.b.recover({}, {memoryOf("held", rerun)});
        QVERIFY(scene.queued("job").empty());
    }

    void aShardOfAClaimWhoseReplyWasLostDoesNotStartTwice() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job", "shards = 2")});
        rig.setTime(first);
        a.claim("job", first);
        const store::Grant shard = a.take("job", 1).grants.at(0);
        rig.call({"FLUSHDB"});
        a.recover({}, {memoryOf("taken", shard)});
        a.offer({.job = a.job("job"), .cursor = first});
        a.claim("job", first);
        QCOMPARE(rig.queued("job").size(), 1U);
        QVERIFY(rig.queued("job").at(0).shard != shard.run.shard);
    }
};

SOLOCRON_TEST(RecoveryTest)

} // namespace solocron::test

#include "recovery_test.moc"
