#include "core/store/rig.h"
#include "store/reading/queries.h"
#include "store/session/examining.h"

namespace solocron::test {

class ExamineTest : public QObject {
    Q_OBJECT

    static store::Suspects ask(Caller& node) {
        store::Suspects suspects = blockOn(store::examine(&node.session, {.wanted = 100}));
        suspects.jobs.sort();
        return suspects;
    }

    static void answer(Caller& node, const store::Suspects& suspects,
                       std::vector<store::HealthVerdict> verdicts) {
        blockOn(
            store::examine(&node.session, {.givenAt = suspects.givenAt, .verdicts = std::move(verdicts)}));
    }

    /// Finds every suspect well, until there are none.
    static void clear(Caller& node) {
        for (store::Suspects suspects = ask(node); !suspects.jobs.isEmpty(); suspects = ask(node)) {
            std::vector<store::HealthVerdict> verdicts;
            for (const QString& job : std::as_const(suspects.jobs)) {
                verdicts.push_back({job});
            }
            answer(node, suspects, verdicts);
        }
    }

    static Caller& addSettled(Rig& rig, std::vector<JobPtr> jobs, const QString& name = "a") {
        Caller& node = rig.add(name, std::move(jobs));
        clear(node);
        return node;
    }

private Q_SLOTS:
    void successesMakeNoSuspectAndAFailureDoes() {
        Rig rig;
        Caller& a = addSettled(rig, {defined("job"), defined("next", "after = ['job']")});
        rig.setTime(Rig::first);
        a.finish(a.start("job", Rig::first));
        QVERIFY(!a.beat().isExaminingDue);
        rig.advance(10s);
        a.beat();
        a.finish(a.start("job", rig.now()), Outcome::Failed);
        const store::Suspects suspects = ask(a);
        QCOMPARE(suspects.jobs, QStringList{"job"});
        QCOMPARE(ask(a).jobs, QStringList());

        answer(a, suspects, {{"job", Health::Failing}});
        store::Queries queries(rig.store);
        QCOMPARE(blockOn(queries.healthCounts()), store::HealthCounts({1, 0, 0, 0, 0, 1}));
        QVERIFY(a.beat().isExaminingDue);
        QCOMPARE(ask(a).jobs, QStringList{"next"});
        blockOn(rig.operations.pause({"*"}, {}, ""));
        QCOMPARE(blockOn(queries.healthCounts()), store::HealthCounts({0, 0, 2}));
    }

    void aSuccessOfAPlainJobThatIsUnwellMakesItASuspect() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job")});
        answer(a, ask(a), {{"job", Health::Stuck}});
        for (const Instant firing : {Rig::first, Rig::first + 10s, Rig::first + 20s}) {
            rig.setTime(firing);
            a.beat();
            const store::Grant grant = a.start("job", firing);
            answer(a, ask(a), {{"job", Health::Stuck}});
            QCOMPARE(ask(a).jobs, QStringList());
            a.finish(grant);
            answer(a, ask(a), {{"job", Health::Stuck}});
            QVERIFY(!rig.exists(rig.keys().suspects()) && !rig.exists(rig.keys().plain()));
        }
    }

    void aJobWhoseJudgeFallsSilentGoesToAnotherAndTheLateVerdictIsDropped() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job", {}, "@every 1h")});
        const store::Suspects first = ask(a);
        rig.advance(10s + 1ms);
        const store::Suspects second = ask(a);
        QCOMPARE(second.jobs, QStringList{"job"});
        answer(a, first, {{"job", Health::Stuck}});
        QCOMPARE(rig.field("job", "health"), "");
        answer(a, second, {{"job", Health::Slow}});
        QCOMPARE(rig.field("job", "health"), "slow");
    }

    void whatADeployCanCauseIsAnAlertOnlyIfItLasts() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job", "notify = { url = 'http://x.test' }", "@every 1h")});
        for (int second = 0; second <= 15; ++second) {
            QCOMPARE(rig.alerts("job"), "");
            a.beat();
            if (const store::Suspects suspects = ask(a); !suspects.jobs.isEmpty()) {
                answer(a, suspects, {{"job", Health::Unserved, "no node has it", {}, true}});
            }
            rig.advance(1s);
        }
        QCOMPARE(rig.alerts("job"), "unserved");
    }

    void onlyTheLossOfATableThatNoOtherNodeHasMakesEveryJobASuspect() {
        Rig rig;
        const std::vector<JobPtr> jobs{defined("one", {}, "@every 1d"), defined("two", {}, "@every 1d")};
        Caller& a = addSettled(rig, {defined("own", {}, "@every 1d")});
        Caller& b = addSettled(rig, jobs, "b");
        Caller& c = addSettled(rig, jobs, "c");
        const auto suspectsAfterStopOf = [&](Caller& node) {
            rig.advance(4s);
            a.beat();
            c.beat();
            node.beat(store::NodeRecord::State::Stopped);
            rig.advance(1s);
            return ask(a).jobs;
        };
        QCOMPARE(suspectsAfterStopOf(b), QStringList());
        QCOMPARE(suspectsAfterStopOf(c), QStringList({"one", "own", "two"}));
    }

    void onlyTheSuccessOfAWholeFiringMendsAFailure() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job", "shards = 2")});
        store::Queries queries(rig.store);
        const auto hasFailure = [&] { return blockOn(queries.jobs({"job"})).at(0).failure.has_value(); };
        const auto fire = [&](Outcome first, Outcome second) {
            rig.advance(1s);
            a.beat();
            rig.trigger("job");
            const std::vector<store::Grant> grants = a.take("job").grants;
            a.finish(grants.at(0), first);
            const bool hadFailureMidway = hasFailure();
            a.finish(grants.at(1), second);
            return hadFailureMidway;
        };
        fire(Outcome::Failed, Outcome::Succeeded);
        QVERIFY(fire(Outcome::Succeeded, Outcome::Cancelled) && hasFailure());
        QVERIFY(fire(Outcome::Succeeded, Outcome::Succeeded) && !hasFailure());
    }

    void aFailureIsToldWhenItsRetryIsDropped() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job", "notify = { url = 'http://x.test' }\nretries = 2\n"
                                                 "retry_delay = '1m'\noverlap = 'replace'")});
        rig.setTime(Rig::first);
        a.finish(a.start("job", Rig::first), Outcome::Failed);
        QCOMPARE(rig.alerts("job"), "");
        rig.advance(10s);
        a.beat();
        a.claim("job", rig.now());
        QCOMPARE(rig.alerts("job"), "failed");
    }

    void aFiringThatNobodyClaimsMakesASuspect() {
        Rig rig;
        Caller& a = addSettled(rig, {defined("job"), defined("other", {}, "@every 1d")});
        rig.setTime(Rig::first + 11s);
        a.beat();
        clear(a);
        QVERIFY(a.beat().isExaminingDue);
        QCOMPARE(ask(a).jobs, QStringList{"job"});
    }
};

SOLOCRON_TEST(ExamineTest)

} // namespace solocron::test

#include "examine_test.moc"
