#include "core/store/rig.h"
#include "store/demand_sender.h"
#include "store/reading/delayed_runs.h"

namespace solocron::test {

/// Runs with parameters, a time or a key.
class DemandsTest : public QObject {
    Q_OBJECT

    static JobPtr onDemand(const QString& keys = {}) {
        return defined("job", "params.n.default = '0'\n" + keys, "");
    }

    static std::vector<store::Triggered> askAll(Rig& rig, const std::vector<Demand>& demands) {
        store::DemandSender sender(rig.store, rig.operations);
        return blockOn(sender.trigger("job", demands));
    }

    static store::Triggered ask(Rig& rig, const Demand& demand) { return askAll(rig, {demand}).at(0); }

    static std::vector<Demand> numbered(int count, Duration delay) {
        std::vector<Demand> demands;
        demands.reserve(count);
        for (int n = 0; n < count; ++n) {
            demands.push_back(
                {.params = {{"n", QString::number(n)}}, .in = delay, .key = QString("key-%1").arg(n)});
        }
        return demands;
    }

    static std::vector<store::DelayedRun> waiting(Rig& rig, qsizetype limit = 100'000) {
        return blockOn(store::readDelayedRuns(&rig.store.redis(), &rig.keys(), {}, Instant::max(), limit));
    }

    static bool isAllCleared(Rig& rig) {
        const store::Keys& keys = rig.keys();
        return !rig.exists(keys.delayed("job")) && !rig.exists(keys.demands("job")) &&
               !rig.exists(keys.keyed("job")) &&
               rig.call({"HGET", keys.meta(), "delayed_bytes"}).number() == 0;
    }

    static void pass(Rig& rig, Caller& node, Duration length) {
        rig.advance(length);
        node.beat();
    }

private Q_SLOTS:
    void aDelayedRunStartsAtItsTimeAndOnlyOnce() {
        Rig rig;
        Caller& a = rig.add("a", {onDemand()});
        const Run run = ask(rig, {.params = {{"N", "7"}}, .in = 1h, .key = "k"}).runs.at(0);
        QCOMPARE(run.scheduledAt, rig.now() + 1h);
        QVERIFY(a.beat().delayed.empty() && !a.beat().hasQueuedRuns);

        pass(rig, a, 1h - 1ms);
        QCOMPARE(a.beat().delayed.at(0).at, run.scheduledAt);
        QVERIFY(a.take("job").grants.empty());
        QCOMPARE(a.take("job").delayedAt, run.scheduledAt);
        rig.advance(1ms);
        const store::Grant grant = a.take("job").grants.at(0);
        QVERIFY(grant.run.id == run.id && grant.run.key == "k" && grant.run.params.value("n") == "7");
        a.finish(grant);
        QVERIFY(a.take("job").grants.empty());
        QCOMPARE(rig.records("job").at(0).params, grant.run.params);
        QVERIFY(isAllCleared(rig) && !rig.exists(rig.keys().delays()));
    }

    void aKeyIsHeldUntilTheLastAttemptAtTheLastPart() {
        Rig rig;
        Caller& a = rig.add("a", {onDemand("shards = 2\nretries = 1\nretry_delay = '1s'")});
        const auto isHeld = [&] { return !ask(rig, {.in = 1h, .key = "k"}).isNew; };
        const Run run = ask(rig, {.params = {{"n", "7"}}, .in = 1s, .key = "k"}).runs.at(0);
        QVERIFY(isHeld());
        pass(rig, a, 1s);
        a.take("job");
        QCOMPARE(ask(rig, {.key = "k"}).runs.size(), 2);
        const std::vector<store::Grant> parts = a.take("job").grants;
        QCOMPARE(parts.at(0).run.id, run.id);
        a.finish(parts.at(0));
        QVERIFY(isHeld());
        a.finish(parts.at(1), Outcome::Failed);
        QVERIFY(isHeld());
        pass(rig, a, 1s);
        const store::Grant retry = a.take("job").grants.at(0);
        QVERIFY(retry.run.attempt == 2 && retry.run.key == "k" && retry.run.params.value("n") == "7");
        a.finish(retry);
        QVERIFY(isAllCleared(rig));
        QVERIFY(!isHeld());
    }

    void aKeyWhoseRunIsGoneHoldsUpNothing() {
        Rig rig;
        rig.add("a", {onDemand()});
        rig.call({"HSET", rig.keys().keyed("job"), "k", "1"});
        const std::vector<store::Triggered> answers = askAll(rig, {{.key = "k"}, {.key = "k"}});
        QVERIFY(answers.at(0).isNew && !answers.at(1).isNew);
        QCOMPARE(answers.at(1).runs.at(0).id, rig.queued("job").at(0).id);
    }

    void eachRunsInTurnWhateverOverlapSays_data() {
        QTest::addColumn<QString>("overlap");
        for (const char* overlap : {"skip", "queue", "replace"}) {
            QTest::newRow(overlap) << overlap;
        }
    }

    void eachRunsInTurnWhateverOverlapSays() {
        QFETCH(QString, overlap);
        Rig rig;
        Caller& a = rig.add("a", {onDemand("keep_runs = 200\noverlap = '" + overlap + "'")});
        askAll(rig, numbered(130, 0ms));
        for (int n = 0; n < 130; ++n) {
            const std::vector<store::Grant> grants = a.take("job").grants;
            QCOMPARE(grants.size(), 1);
            QCOMPARE(grants.front().run.params.value("n"), QString::number(n));
            if (n == 0) {
                const Run plain = rig.trigger("job");
                QVERIFY(a.beat().cancels.isEmpty());
                if (plain.outcome == Outcome::Queued) {
                    blockOn(rig.operations.cancel("job", plain.id));
                }
            }
            a.finish(grants.front());
        }
        QVERIFY(isAllCleared(rig));
    }

    void aPauseHoldsDelayedRunsAndLosesNone() {
        Rig rig;
        Caller& a = rig.add("a", {onDemand()});
        blockOn(rig.operations.pause({"job"}, {}, ""));
        QVERIFY(refusalOf([&] { ask(rig, {.key = "now"}); }).contains("paused"));
        ask(rig, {.in = 1s});
        pass(rig, a, 2h);
        const store::Verdict held = a.take("job");
        QVERIFY(held.grants.empty() && !held.delayedAt);
        blockOn(rig.operations.resume({"job"}));
        QCOMPARE(a.take("job").grants.size(), 1);
    }

    void aCancelReachesARunWhereverItIs() {
        Rig rig;
        Caller& a = rig.add("a", {onDemand()});
        askAll(rig, {{.key = "going"}, {.key = "queued"}, {.in = 1h, .key = "later"}});
        const store::Grant going = a.take("job").grants.at(0);
        QCOMPARE(blockOn(rig.operations.cancelByKey("job", "queued")).dropped, 1);
        QCOMPARE(blockOn(rig.operations.cancelByKey("job", "going")).running.at(0).id, going.run.id);
        QVERIFY(a.beat().cancels.contains(going.run.id));
        a.finish(going, Outcome::Failed);
        QCOMPARE(blockOn(rig.operations.cancel("*", {})).dropped, 0);
        QCOMPARE(blockOn(rig.operations.cancelByKey("job", "later")).dropped, 1);
        QCOMPARE(blockOn(rig.operations.cancelByKey("job", "later")).dropped, 0);
        QCOMPARE(rig.outcomes("job"), "failed cancelled cancelled");
        QCOMPARE(rig.lastOutcome("job"), "failed");
        QVERIFY(isAllCleared(rig));
    }

    void manyGoInOneStepWithOneRecord() {
        Rig rig;
        Caller& a = rig.add("a", {onDemand()});
        askAll(rig, numbered(1200, 1h));
        QCOMPARE(waiting(rig).size(), 1200);
        QCOMPARE(blockOn(rig.operations.cancel("job", {})).dropped, 1200);
        QCOMPARE(rig.records("job").at(0).count, 1200);
        QVERIFY(isAllCleared(rig));

        askAll(rig, numbered(200, 1h));
        a.load({});
        pass(rig, a, 2min);
        a.tidy();
        QCOMPARE(rig.records("job").at(1).reason, "the job was retired");
        QVERIFY(isAllCleared(rig));
    }

    void pastTheLimitATriggerIsRefusedWithTheCause() {
        Rig rig;
        Caller& a = rig.add("a", {onDemand()});
        a.historyLimit = 1 << 20;
        a.beat();
        QVERIFY(refusalOf([&] { askAll(rig, numbered(4000, 1h)); }).contains("--history-limit"));
        const QStringList full = rig.state();
        QVERIFY(
            refusalOf([&] { ask(rig, numbered(4000, 1h).back()); }).contains("too many runs are waiting"));
        QCOMPARE(differences(full, rig.state()), "");
        blockOn(rig.operations.cancelByKey("job", "key-2000"));
        QVERIFY(ask(rig, numbered(4000, 1h).back()).isNew);
    }

    void aSenderFollowsTheDefinitionInForce() {
        Rig rig;
        Caller& a = rig.add("a", {onDemand()});
        store::DemandSender sender(rig.store, rig.operations);
        const auto send = [&](const char* name) {
            return refusalOf([&] { blockOn(sender.trigger("job", {{.params = {{name, "x"}}}})); });
        };
        QCOMPARE(send("n"), "");
        a.load({onDemand("params.n.pattern = '[0-9]'\nparams.m.default = ''")});
        QVERIFY(send("n").contains("must match"));
        a.load({onDemand("params.o.default = ''")});
        QCOMPARE(send("o"), "");
        QCOMPARE(rig.queued("job").size(), 2);
    }

    void aRollbackStartsNoDelayedRunAgain_data() {
        QTest::addColumn<int>("shards");
        QTest::newRow("one part") << 1;
        QTest::newRow("two parts") << 2;
    }

    void aRollbackStartsNoDelayedRunAgain() {
        QFETCH(int, shards);
        Rig rig;
        Caller& a = rig.add("a", {onDemand(QString("shards = %1").arg(shards))});
        ask(rig, {.in = 1s, .key = "k"});
        rig.save();
        pass(rig, a, 1s);
        std::vector<store::Memory> taken;
        for (int look = 0; look < 2; ++look) {
            for (const store::Grant& grant : a.take("job").grants) {
                a.finish(grant);
                taken.push_back({"taken", "job", grant.record});
            }
        }
        QCOMPARE(std::ssize(taken), shards);
        rig.rollBack();
        a.recover({}, taken);
        pass(rig, a, 1s);
        QVERIFY(a.take("job").grants.empty() && a.take("job").grants.empty());
        QVERIFY(waiting(rig).empty() && ask(rig, {.in = 1h, .key = "k"}).isNew);
    }

    void afterAWipeARememberedRunComesBackOnceWithItsKey() {
        Rig rig;
        Caller& a = rig.add("a", {onDemand()});
        askAll(rig, {{.in = 1s, .key = "started"}, {.params = {{"n", "7"}}, .in = 1min, .key = "later"}});
        std::vector<store::QueuedRun> remembered;
        for (const store::DelayedRun& run : waiting(rig)) {
            remembered.push_back({run.id, "job", run.record, rig.now()});
        }
        pass(rig, a, 1s);
        const store::Grant started = a.take("job").grants.at(0);
        a.finish(started);
        rig.call({"FLUSHALL"});
        a.recover({}, {{"taken", "job", started.record}});
        pass(rig, a, 2s);

        using enum store::Requeued;
        QCOMPARE(blockOn(store::requeue(&a.session, remembered)), std::vector({NotNeeded, Queued}));
        QVERIFY(!ask(rig, {.key = "later"}).isNew);
        pass(rig, a, 1min);
        const store::Grant later = a.take("job").grants.at(0);
        QCOMPARE(later.run.params.value("n"), "7");
        QCOMPARE(blockOn(store::requeue(&a.session, remembered)), std::vector({NotNeeded, NotNeeded}));
    }

    void aRunThatMayHaveStartedBeforeALossIsNotStartedAgain() {
        Rig rig;
        Caller& a = rig.add("a", {onDemand()});
        Caller& b = rig.add("b", {onDemand()});
        ask(rig, {.in = 1s});
        rig.save();
        pass(rig, b, 1s);
        QCOMPARE(b.take("job").grants.size(), 1);
        pass(rig, a, 1s);
        rig.rollBack();
        a.recover({b.session.holder()});
        pass(rig, a, 6s);
        QVERIFY(a.take("job").grants.empty());
        QCOMPARE(rig.outcomes("job"), "lost");
    }
};

SOLOCRON_TEST(DemandsTest)

} // namespace solocron::test

#include "demands_test.moc"
