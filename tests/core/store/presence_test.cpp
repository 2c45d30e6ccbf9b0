#include "core/store/rig.h"
#include "store/named_lock.h"

namespace solocron::test {

/// node/beat.lua, die.lua, offer.lua, publish.lua and lock.lua
class PresenceTest : public QObject {
    Q_OBJECT

    static constexpr Instant first = Rig::first;

    static store::NodeRecord recordOf(Caller& node) {
        const std::vector<store::NodeRecord> nodes = node.beat().nodes;
        return *std::ranges::find(nodes, node.session.holder(), &store::NodeRecord::holder);
    }

private Q_SLOTS:
    void aNameIsTakenOnlyOnceItsHolderHasStopped() {
        Rig rig;
        Caller& old = rig.add("a", {});
        Caller& next = rig.addNewcomer("a");
        next.join();
        QVERIFY(recordOf(next).replaced);
        QVERIFY(refusalOf([&] { next.publish(); }).contains("another node has taken the name"));
        old.beat(store::NodeRecord::State::Stopped);
        QVERIFY(!recordOf(next).replaced);
        QCOMPARE(rig.events(), QStringList({"join", "stop", "join"}));
    }

    void aNodeThatHasHandedOverItsNameStillSignsOff() {
        using State = store::NodeRecord::State;
        Rig rig;
        Caller& old = rig.add("a", {});
        Caller& waiting = rig.addNewcomer("a");
        waiting.join();
        waiting.beat();
        waiting.beat(State::Stopped);
        old.beat(State::Stopping);
        rig.add("a", {});
        const std::vector<store::NodeRecord> nodes = old.beat(State::Stopped).nodes;
        QCOMPARE(std::ranges::count(nodes, old.session.holder(), &store::NodeRecord::holder), 1);
        QCOMPARE(rig.events(), QStringList({"join", "join", "stop"}));
    }

    void aHeartbeatShowsWhatIsOverdueAndRedefined() {
        Rig rig;
        Caller& a =
            rig.add("a", {defined("job", "notify = { url = 'http://x.test' }\noverdue_after = '1400ms'")});
        rig.setTime(first + 399ms);
        QVERIFY(a.beat().overdue.empty() && !a.beat().hasAlerts);
        rig.advance(1ms);
        const store::Beat beat = a.beat();
        QVERIFY(beat.overdue.at(0).at == first && beat.hasAlerts && beat.at == rig.now());
        QCOMPARE(rig.alerts("job"), "overdue");
        const JobPtr newer = rig.add("b", {defined("job")}).job("job");
        QCOMPARE(a.beat().redefined.value("job"), newer->digest);
    }

    void aSilentNodesRunIsLostOnlyOnceItsLeaseIsGoneAndTheNodeGoesAfterADay() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job", "lease = '20s'\nrerun_lost = true")});
        Caller& b = rig.add("b", a.jobs);
        rig.setTime(first);
        a.start("job", first);
        for (int second = 0; second < 20; ++second) {
            b.beat();
            QCOMPARE(rig.outcomes("job"), "");
            rig.advance(1001ms);
        }
        b.beat();
        QCOMPARE(b.passed, QStringList{"job lost 1"});
        QCOMPARE(rig.queued("job").at(0).attempt, 2);
        rig.advance(24h);
        b.tidy();
        QVERIFY(!rig.exists(rig.keys().table("a")));
    }

    void aDeadNodesRunsAreLostAtOnceAndItStaysDead() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job", "shards = 256"), defined("more", "shards = 256")});
        for (const char* job : {"job", "more"}) {
            rig.trigger(job);
            a.take(job, 256);
        }
        const auto hasMore = [&] {
            return blockOn(rig.store.run("node/die", {a.holder()}, 0))[0].number() == 1;
        };
        QVERIFY(hasMore());
        while (hasMore()) {
        }
        QCOMPARE(rig.records("job").size() + rig.records("more").size(), 512U);
        QVERIFY(rig.state().filter("lease:").isEmpty());
        QCOMPARE(recordOf(a).state, store::NodeRecord::State::Dead);
        QCOMPARE(blockOn(rig.store.run("node/die", {"unknown"}, 0))[0].number(), 0);
    }

    void theLatestDefinitionThatALiveNodeHasIsInForce() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job")});
        Caller& b = rig.add("b", {defined("job", "retries = 1")});
        QVERIFY(!a.offer({a.job("job")}).isInForce);
        b.beat(store::NodeRecord::State::Stopped);
        const store::OfferReply reply = a.offer({a.job("job")});
        QVERIFY(reply.isInForce && reply.cursor == first);
        rig.call({"SET", rig.keys().job("job"), "odd"});
        QVERIFY(!a.offer({a.job("job")}).isInForce);
        QVERIFY(a.failures.at(0).startsWith("job lib/jobs.lua:"));
    }

    void aChangedScheduleActsOnlyForwards() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job")});
        rig.setTime(first + 1s);
        a.load({defined("job", "", "@every 1m")});
        QCOMPARE(rig.cursor("job"), first + 1min);
        QCOMPARE(rig.outcomes("job"), "skipped");
    }

    void aJobRetiresWhenItsLastNodeDropsIt() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job")});
        Caller& b = rig.add("b", a.jobs);
        rig.backfill("job", 3);
        a.load({});
        QCOMPARE(rig.field("job", "retired"), "");
        b.load({});
        QVERIFY(!rig.field("job", "retired").isEmpty() && !rig.cursor("job"));
        rig.advance(1min);
        a.tidy();
        QVERIFY(rig.queued("job").empty());
        QCOMPARE(rig.records("job").at(0).count, 3);
    }

    void aFollowerLeavesItsLeaderWhenItChangesOrRetires() {
        Rig rig;
        const std::vector<JobPtr> leaders{defined("one"), defined("two")};
        Caller& a = rig.add("a", {leaders[0], leaders[1], defined("job", "after = ['one']")});
        QCOMPARE(rig.field("one", "followers"), " job ");
        a.load({leaders[0], leaders[1], defined("job", "after = ['two']")});
        QCOMPARE(rig.field("one", "followers") + '|' + rig.field("two", "followers"), "| job ");
        a.load(leaders);
        rig.advance(1min);
        a.tidy();
        QCOMPARE(rig.field("two", "followers"), "");
        // As release 0.1 leaves it.
        rig.call({"HSET", rig.keys().job("one"), "followers", " job "});
        a.finish(a.start("one", first));
        QCOMPARE(rig.field("one", "followers"), "");
    }

    void aNamedLockChangesOnlyForItsHolder() {
        Rig rig;
        store::NamedLock mine(rig.store.redis(), {.key = "key", .db = 2, .ttl = 5s}, {"a"});
        store::NamedLock other(rig.store.redis(), mine.spec(), {"b"});
        QVERIFY(blockOn(mine.take()) && blockOn(mine.take()));
        rig.advance(1s);
        blockOn(other.release());
        QVERIFY(!blockOn(other.take()) && !blockOn(other.renew()) && blockOn(mine.renew()));
        QCOMPARE(rig.server.call({"PTTL", "key"}, 2).number(), 5000);
        blockOn(mine.release());
        rig.server.call({"HSET", "key", "any", "type"}, 2);
        QVERIFY(!blockOn(mine.take()));
    }
};

SOLOCRON_TEST(PresenceTest)

} // namespace solocron::test

#include "presence_test.moc"
