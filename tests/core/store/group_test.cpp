#include "core/store/rig.h"

namespace solocron::test {

/// lib/group_places.lua and lib/group_line.lua, through the scripts that use them.
class GroupTest : public QObject {
    Q_OBJECT

    static constexpr Instant first = Rig::first;

    static JobPtr member(const QString& name, int limit = 1, const QString& keys = {}) {
        return defined(name, QString("group = { name = 'g', limit = %1 }\n").arg(limit) + keys);
    }

    static std::vector<JobPtr> members(int count, int limit = 1) {
        std::vector<JobPtr> jobs;
        jobs.reserve(count);
        for (int i = 0; i < count; ++i) {
            jobs.push_back(member(QString("j%1").arg(i), limit));
        }
        return jobs;
    }

    /// Looks at every queue, last job first.
    static std::vector<store::Grant> takeAll(Caller& node) {
        std::vector<store::Grant> grants;
        for (auto job = node.jobs.rbegin(); job != node.jobs.rend(); ++job) {
            std::ranges::copy(node.take((*job)->name).grants, std::back_inserter(grants));
        }
        return grants;
    }

    /// The jobs that the node was woken for since the last call.
    static QStringList hints(Rig& rig, const Caller& node) {
        QStringList jobs;
        const QByteArray key = rig.keys().wake(node.session.holder());
        for (const redis::Reply& hint : rig.call({"LRANGE", key, "0", "-1"}).items) {
            jobs += hint.text();
        }
        rig.call({"DEL", key});
        jobs.removeAll(QString());
        return jobs;
    }

private Q_SLOTS:
    void oneBatchOfClaimsStartsNoMoreThanTheLimitAndTheRestTakeNoSlot() {
        Rig rig;
        Caller& a = rig.add("a", members(5, 2));
        a.jobs.push_back(defined("other"));
        a.load(a.jobs);
        rig.setTime(first);
        std::vector<store::Claim> claims;
        claims.reserve(a.jobs.size());
        for (const JobPtr& job : a.jobs) {
            claims.push_back({job, first, {first, first, 1}, true, first + 10s});
        }
        QStringList started;
        for (const store::Verdict& verdict : a.claim(claims, 3)) {
            started += verdict.grants.empty() ? "-" : verdict.grants.at(0).run.job;
        }
        QCOMPARE(started.join(' '), "j0 j1 - - - other");
        QCOMPARE(rig.queued("j4").at(0).reason, "the group g had no place for it");
        QVERIFY(takeAll(a).empty());
    }

    void theOldestGoesFirstWhoeverAsksAndItsNodeIsWoken() {
        Rig rig;
        Caller& a = rig.add("a", members(120));
        for (const JobPtr& job : a.jobs) {
            rig.trigger(job->name);
        }
        store::Grant going = a.take("j0").grants.at(0);
        for (int next = 1; next < 120; ++next) {
            const QString name = QString("j%1").arg(next);
            hints(rig, a);
            a.finish(going);
            QCOMPARE(hints(rig, a), QStringList{name});
            QVERIFY(next == 119 || a.take("j119").grants.empty());
            going = a.take(name).grants.at(0);
        }
        a.finish(going);
        QVERIFY(!rig.exists(rig.keys().places("g")) && !rig.exists(rig.keys().line("g")));
        QVERIFY(!rig.exists(rig.keys().turn("g")));
    }

    void aNewFiringDoesNotPassThoseThatWait() {
        Rig rig;
        Caller& a = rig.add("a", members(3));
        rig.setTime(first);
        const store::Grant going = a.start("j0", first);
        a.claim("j1", first);
        a.finish(going);
        QVERIFY(a.claim("j2", first).grants.empty());
        QCOMPARE(takeAll(a).at(0).run.job, "j1");
    }

    void aJobThatFiresOftenKeepsItsPlaceInLine_data() {
        QTest::addColumn<QString>("overlap");
        QTest::addColumn<size_t>("waiting");
        QTest::newRow("skip") << "skip" << size_t(1);
        QTest::newRow("queue") << "queue" << size_t(2);
        QTest::newRow("replace") << "replace" << size_t(1);
        QTest::newRow("allow") << "allow" << size_t(4);
    }

    void aJobThatFiresOftenKeepsItsPlaceInLine() {
        QFETCH(QString, overlap);
        QFETCH(size_t, waiting);
        Rig rig;
        Caller& a = rig.add(
            "a", {member("often", 1, "overlap = '" + overlap + "'"), member("long"), member("later")});
        rig.setTime(first);
        const store::Grant going = a.start("long", first);
        for (Instant at = first; at < first + 40s; at += 10s) {
            rig.setTime(at);
            a.beat();
            a.claim("often", at);
            rig.advance(1s);
            rig.trigger("later");
        }
        QCOMPARE(rig.queued("often").size(), waiting);
        QVERIFY(overlap != "skip" ||
                rig.records("often").at(0).reason == "the previous run was waiting for the group g");
        a.finish(going);
        QCOMPARE(takeAll(a).at(0).run.job, "often");
    }

    void partsAndOverlappingRunsEachTakeAPlace() {
        Rig rig;
        Caller& a = rig.add("a", {member("split", 3, "shards = 2"), member("many", 3, "overlap = 'allow'")});
        rig.trigger("split");
        rig.trigger("many");
        rig.trigger("many");
        const std::vector<store::Grant> shards = a.take("split").grants;
        QCOMPARE(shards.size(), 2U);
        QCOMPARE(a.take("many").grants.size(), 1U);
        a.finish(shards.at(1), Outcome::Failed);
        QCOMPARE(a.take("many").grants.size(), 1U);
    }

    void aBackfillLetsOthersHaveTurns() {
        Rig rig;
        Caller& a = rig.add("a", members(2));
        rig.backfill("j1", 3);
        const store::Grant going = a.take("j1").grants.at(0);
        rig.advance(1ms);
        rig.trigger("j0");
        rig.advance(1ms);
        a.finish(going);
        QCOMPARE(takeAll(a).at(0).run.job, "j0");
    }

    void aPlaceIsFreeExactlyWhenItsLeaseIs() {
        Rig rig;
        Caller& a = rig.add("a", {member("j0", 1, "lease = '3s'"), member("j1"), member("j2")});
        Caller& b = rig.add("b", a.jobs);
        rig.setTime(first);
        const store::Grant silent = a.start("j0", first);
        b.claim("j1", first);
        b.claim("j2", first);
        rig.advance(2s);
        QVERIFY(a.renew(silent));
        b.beat();
        rig.advance(2999ms);
        QVERIFY(takeAll(b).empty());
        rig.advance(2ms);
        QCOMPARE(takeAll(b).at(0).run.job, "j1");
        a.beat();
        hints(rig, a);
        b.die();
        QCOMPARE(hints(rig, a), QStringList{"j2"});
        QCOMPARE(takeAll(a).at(0).run.job, "j2");
    }

    void aJobThatCannotUseItsTurnHoldsNobodyUp_data() {
        QTest::addColumn<QString>("way");
        for (const char* way :
             {"paused", "cancelled", "removed", "out of the group", "unserved", "odd data"}) {
            QTest::newRow(way) << way;
        }
    }

    void aJobThatCannotUseItsTurnHoldsNobodyUp() {
        QFETCH(QString, way);
        Rig rig;
        Caller& a = rig.add("a", members(2));
        Caller& b = rig.add("b", {member("ahead")});
        rig.setTime(first);
        const store::Grant going = a.start("j0", first);
        b.claim("ahead", first);
        a.claim("j1", first);
        if (way == "paused") {
            blockOn(rig.operations.pause({"ahead"}, {}, ""));
        } else if (way == "cancelled") {
            blockOn(rig.operations.cancel("ahead", {}));
        } else if (way == "unserved") {
            b.die();
        } else if (way == "odd data") {
            rig.call({"SET", rig.keys().queue("ahead"), "odd"});
        } else {
            b.load(way == "removed" ? std::vector<JobPtr>() : std::vector{defined("ahead")});
        }
        a.finish(going);
        QCOMPARE(a.take("j1").grants.size(), 1U);
    }

    void aPlaceIsKeptOnlyBrieflyForAJobThatNoNodeComesFor() {
        Rig rig;
        Caller& a = rig.add("a", members(2));
        Caller& full = rig.add("full", {member("ahead")});
        rig.setTime(first);
        const store::Grant going = a.start("j0", first);
        full.claim("ahead", first);
        a.claim("j1", first);
        a.finish(going);
        rig.advance(2499ms);
        QVERIFY(a.take("j1").grants.empty());
        hints(rig, a);
        rig.advance(1ms);
        a.take("j1");
        QCOMPARE(hints(rig, a), QStringList{"j1"});
        const store::Grant next = a.take("j1").grants.at(0);

        rig.trigger("j0");
        QVERIFY(full.take("ahead").grants.empty());
        a.finish(next);
        QVERIFY(a.take("j0").grants.empty());
        QCOMPARE(full.take("ahead").grants.size(), 1U);
    }

    void onlyAMaxLateThatTheJobGivesEndsTheWait() {
        Rig rig;
        Caller& a = rig.add("a", {member("long", 1, "lease = '3h'"), member("patient"),
                                  member("hasty", 1, "max_late = '1h'")});
        rig.setTime(first);
        const store::Grant going = a.start("long", first);
        a.claim("hasty", first);
        a.claim("patient", first);
        rig.advance(2h);
        a.beat();
        a.finish(going);
        QCOMPARE(takeAll(a).at(0).run.job, "patient");
        QCOMPARE(rig.outcomes("hasty"), "missed");
        QCOMPARE(rig.records("hasty").at(0).reason, "the group g had no place for it");
    }

    void theSmallestLimitCountsWhileItsJobIsInForce() {
        Rig rig;
        Caller& a = rig.add("a", members(4, 3));
        Caller& b = rig.add("b", {member("strict", 1), member("middling", 2)});
        rig.setTime(first);
        for (const JobPtr& job : a.jobs) {
            a.claim(job->name, first);
        }
        QVERIFY(rig.queued("j0").empty() && rig.queued("j1").size() == 1);
        b.load({b.job("middling")});
        QCOMPARE(takeAll(a).size(), 1U);
        // As the last release's scripts would put an older definition in force.
        rig.call({"HSET", rig.keys().job("middling"), "policy", "{}"});
        QCOMPARE(takeAll(a).size(), 1U);
        QCOMPARE(rig.queued("j3").size(), 1U);
    }

    void aRunThatBeganBeforeItsJobJoinedCounts() {
        Rig rig;
        Caller& a = rig.add("a", {defined("j0")});
        rig.setTime(first);
        const store::Grant going = a.start("j0", first);
        a.load(members(2));
        rig.trigger("j1");
        QVERIFY(takeAll(a).empty());
        a.finish(going);
        QCOMPARE(takeAll(a).size(), 1U);
    }

    void aLeaseThatIsTakenBackAfterAWipeHasItsPlaceAgain() {
        Rig rig;
        Caller& a = rig.add("a", members(2));
        rig.setTime(first);
        const store::Grant going = a.start("j0", first);
        rig.call({"FLUSHALL"});
        rig.advance(1s);
        a.join();
        QVERIFY(a.renew(going, true));
        QCOMPARE(rig.call({"HLEN", rig.keys().places("g")}).number(), 1);
        a.recover();
        rig.advance(3s);
        rig.trigger("j1");
        QVERIFY(takeAll(a).empty());
        a.finish(going);
        QCOMPARE(takeAll(a).size(), 1U);
    }

    void nothingIsLeftOfAGroupWhoseJobsAreGone() {
        Rig rig;
        Caller& a = rig.add("a", members(2));
        rig.setTime(first);
        const store::Grant going = a.start("j0", first);
        a.claim("j1", first);
        a.load({});
        a.finish(going);
        QCOMPARE(rig.call({"KEYS", "*:g"}).items.size(), 0U);
    }
};

SOLOCRON_TEST(GroupTest)

} // namespace solocron::test

#include "group_test.moc"
