#include "core/store/rig.h"
#include "store/reading/queries.h"
#include "store/session/alerts.h"
#include "store/session/examining.h"

#include <QJsonDocument>

namespace solocron::test {

/// node/alert.lua, and the modules that raise alerts.
class AlertsTest : public QObject {
    Q_OBJECT

    using enum store::Attempt::Result;

    static QString hook(const QString& more = {}) { return "{ url = 'http://x.test'" + more + " }"; }
    static JobPtr notifying(const QString& name, const QString& more = {}) {
        return defined(name, "notify = " + hook() + '\n' + more);
    }

    /// As many calls as a node would make.
    static std::vector<store::Alert> exchange(Caller& node, store::AlertExchange asked = {}) {
        std::vector<store::Alert> alerts;
        for (std::optional<int> skip = 0; skip; asked = {.skip = skip.value_or(0)}) {
            const store::DueAlerts due = blockOn(store::exchangeAlerts(&node.session, asked));
            alerts.insert(alerts.end(), due.alerts.begin(), due.alerts.end());
            skip = due.skip;
        }
        return alerts;
    }

    static std::vector<store::Alert> report(Caller& node, const store::Alert& alert,
                                            const store::Attempt& attempt) {
        return exchange(node, {.reports = {{alert, attempt, "notify", "address"}}});
    }

    static void runOnce(Rig& rig, Caller& node, Outcome outcome, const QString& job = "job") {
        rig.trigger(job);
        node.finish(node.take(job).grants.at(0), outcome);
    }

    /// Calls alerts.follow_health by itself, with the modules of a script that has it.
    static void judge(Rig& rig, const char* health, const char* overdueReason = "") {
        const QByteArray& beat = store::script("node/beat")->source;
        const QByteArray source =
            beat.left(beat.indexOf("-- A node's heartbeat")) +
            "return require('lib.request').run(function() require('lib.alerts')"
            ".follow_health(require('lib.jobs').load('job'), ARGV[1], 'why', ARGV[2]) end)";
        rig.call({"EVAL", source, "1", rig.keys().meta(), health, overdueReason});
    }

    /// Heartbeats of a node whose [cluster] has the target */ops.
    static void watch(Rig& rig, Caller& node, int seconds,
                      const QString& on = "failed unserved node_silent recovered") {
        const store::NodeRecord record{.name = node.session.name(), .notify = {{"ops", on}}};
        for (int second = 0; second < seconds; ++second) {
            rig.advance(1s);
            blockOn(
                store::beat(&node.session, {.node = record, .historyLimit = 1 << 30, .lastRedefined = "0"}));
        }
    }

    static std::vector<store::UndeliveredAlert> undelivered(Rig& rig) {
        store::Queries queries(rig.store);
        return blockOn(queries.undeliveredAlerts());
    }

private Q_SLOTS:
    void alertsAreHandedOutInOrderUntilDeliveredOrADayOld() {
        Rig rig;
        Caller& a = rig.add("a", {notifying("job")});
        Caller& stranger = rig.add("b", {});
        runOnce(rig, a, Outcome::Failed);
        runOnce(rig, a, Outcome::Succeeded);
        QVERIFY(exchange(stranger).empty());
        const store::Alert alert = exchange(a).at(0);
        QVERIFY(exchange(a).empty() && report(a, alert, {Failed, "down"}).empty());
        QVERIFY(undelivered(rig).at(0).error == "down" && !undelivered(rig).at(0).haveTriesEnded);
        rig.advance(1s);
        QCOMPARE(exchange(a).at(0).json, alert.json);
        rig.advance(30s);
        QCOMPARE(exchange(a).at(0).json, alert.json);
        QVERIFY(report(a, alert, {Delivered}).at(0).json.contains("recovered") && undelivered(rig).empty());
        rig.advance(24h);
        QVERIFY(exchange(a).empty() && !rig.exists(rig.keys().alerts()));
        QVERIFY(undelivered(rig).at(0).haveTriesEnded);
        a.load({notifying("job", "timeout = '1m'")});
        QVERIFY(undelivered(rig).empty());
    }

    void eachTroubleIsRaisedOnceAndSoIsItsEnd_data() {
        QTest::addColumn<QString>("keys");
        // Healths, and in capitals the outcomes of runs. A + means that a deadline has passed too.
        QTest::addColumn<QString>("story");
        QTest::addColumn<QString>("alerts");
        const QString usual = "notify = " + hook();
        const QString blocked = "notify = " + hook(", on = ['blocked', 'overdue', 'recovered']");
        QTest::addRow("well") << usual << "ok slow blocked paused ok" << "";
        QTest::addRow("stuck") << usual << "stuck stuck ok ok stuck" << "stuck recovered stuck";
        QTest::addRow("a success ends it") << usual << "stuck SUCCEEDED ok" << "stuck recovered";
        QTest::addRow("failing") << usual << "FAILED failing FAILED SUCCEEDED ok" << "failed recovered";
        QTest::addRow("back, but failing") << usual << "FAILED unserved failing ok" << "failed unserved";
        QTest::addRow("a stale ok") << usual << "stuck FAILED ok" << "stuck failed";
        QTest::addRow("a pause mends nothing") << usual << "stuck paused" << "stuck";
        QTest::addRow("slow") << usual + "\nslow_after = '1m'" << "slow stuck ok" << "slow stuck recovered";
        QTest::addRow("hidden deadline") << usual << "blocked+ overdue ok" << "overdue recovered";
        QTest::addRow("still blocked") << blocked << "blocked SUCCEEDED blocked" << "blocked";
        QTest::addRow("unblocked") << blocked << "blocked SUCCEEDED ok" << "blocked recovered";
        QTest::addRow("only the end")
            << "notify = " + hook(", on = 'recovered'") << "slow ok stuck ok" << "recovered";
    }

    void eachTroubleIsRaisedOnceAndSoIsItsEnd() {
        QFETCH(QString, keys);
        QFETCH(QString, story);
        QFETCH(QString, alerts);
        Rig rig;
        Caller& a = rig.add("a", {defined("job", keys)});
        for (QString step : story.split(' ')) {
            if (step.isUpper()) {
                runOnce(rig, a, outcomeNamed(step.toLower()));
            } else {
                const char* const overdue = step.endsWith('+') ? "late" : "";
                judge(rig, qPrintable(step.remove('+')), overdue);
            }
        }
        QCOMPARE(rig.alerts("job"), alerts);
    }

    void aVerdictThatARecoveryHasOvertakenRaisesNothing() {
        Rig rig;
        Caller& a = rig.add("a", {notifying("job")});
        judge(rig, "stuck");
        rig.advance(1s);
        const store::Suspects given =
            blockOn(store::examine(&a.session, {.wanted = 10, .longRunning = {"job"}}));
        const store::Suspects suspects =
            given.jobs.isEmpty() ? blockOn(store::examine(&a.session, {.wanted = 10})) : given;
        QCOMPARE(suspects.jobs, QStringList{"job"});
        rig.advance(1s);
        runOnce(rig, a, Outcome::Succeeded);
        store::ExamineRequest answer{.givenAt = suspects.givenAt};
        answer.verdicts.push_back({"job", Health::Stuck, "why"});
        blockOn(store::examine(&a.session, answer));
        QCOMPARE(rig.alerts("job"), "stuck recovered");
    }

    void aPolicyThatTheLastReleaseStoredGetsTheNewDefaults() {
        Rig rig;
        rig.add("a", {notifying("job")});
        const QString old = rig.field("job", "policy").remove("\"stuck\":true,").remove(",\"unserved\":true");
        QVERIFY(!old.contains("stuck") && !old.contains("unserved"));
        rig.call({"HSET", rig.keys().job("job"), "policy", old.toUtf8()});
        judge(rig, "stuck");
        QCOMPARE(rig.alerts("job"), "stuck");
    }

    void theAlertsOf300OtherJobsHideNoAlert_data() {
        QTest::addColumn<bool>("areRemoved");
        QTest::addRow("removed") << true;
        QTest::addRow("left for their own node") << false;
    }

    void theAlertsOf300OtherJobsHideNoAlert() {
        QFETCH(bool, areRemoved);
        Rig rig;
        std::vector<JobPtr> many;
        many.reserve(300);
        for (int number = 0; number < 300; ++number) {
            many.push_back(notifying(QString("j%1").arg(number), "overdue_after = '1ms'"));
        }
        Caller& a = rig.add("a", {notifying("job")});
        Caller& b = rig.add("b", many);
        rig.advance(1s);
        while (rig.exists(rig.keys().overdue())) {
            b.beat();
        }
        QCOMPARE(rig.call({"ZCARD", rig.keys().alerts()}).number(), 300);
        if (areRemoved) {
            b.load({});
        }
        rig.advance(1s);
        runOnce(rig, a, Outcome::Failed);
        const std::vector<store::Alert> due = exchange(a);
        QVERIFY(due.size() == 1 && due[0].channel == "job" && undelivered(rig).empty());
        rig.advance(2min);
        a.tidy();
        exchange(a);
        QCOMPARE(rig.call({"ZCARD", rig.keys().alerts()}).number(), areRemoved ? 1 : 301);
    }

    void whatNoNodeCanSendGoesToTheClusterOnceAndSoDoesItsEnd() {
        Rig rig;
        Caller& watcher = rig.add("w", {});
        Caller& a = rig.add("a", {defined("job", "notify = [" + hook() + ", " + hook(", tail = 1") + ']')});
        runOnce(rig, a, Outcome::Failed);
        a.beat(store::NodeRecord::State::Stopped);
        watch(rig, watcher, 9);
        QVERIFY(exchange(a).empty() && exchange(watcher).empty() && undelivered(rig).empty());
        watch(rig, watcher, 1, "node_silent");
        QVERIFY(exchange(watcher).empty());
        QCOMPARE(undelivered(rig).at(1).target + ": " + undelivered(rig).at(1).error,
                 "notify 2: no live node has the job");
        watch(rig, watcher, 3);
        QCOMPARE(QJsonDocument::fromJson(exchange(watcher).at(0).json)["job"], "job");
        QVERIFY(undelivered(rig).empty());
        runOnce(rig, rig.add("b", a.jobs), Outcome::Succeeded);
        QCOMPARE(rig.alerts("*/ops") + rig.alerts("job/1") + rig.alerts("job/2"), "failed recovered");
    }

    void aJobWithNoTargetsTellsTheClusterOnlyOfLosingItsNodes() {
        Rig rig;
        watch(rig, rig.add("a", {defined("job")}), 1, "stuck unserved recovered");
        for (const char* health : {"stuck", "ok", "unserved", "unserved", "ok", "ok"}) {
            judge(rig, health);
        }
        QCOMPARE(rig.alerts("*/ops"), "unserved recovered");
    }

    void aNodeIsSilentAfterTenSecondsUntilItIsBackOrForgotten() {
        Rig rig;
        Caller& watcher = rig.add("w", {});
        rig.add("frozen", {});
        rig.add("killed", {}).die();
        rig.add("stopped", {}).beat(store::NodeRecord::State::Stopped);
        watch(rig, watcher, 9);
        QCOMPARE(rig.alerts("*/ops"), "");
        watch(rig, watcher, 5);
        QCOMPARE(rig.alerts("*/ops"), "node_silent node_silent");
        rig.add("killed", {});
        blockOn(rig.operations.forgetNode("frozen"));
        watch(rig, watcher, 2);
        QCOMPARE(rig.alerts("*/ops"), "node_silent node_silent recovered recovered");
        QVERIFY(!rig.exists(rig.keys().silent()));
    }

    void unsentAlertsFollowAChangedDefinition() {
        Rig rig;
        Caller& a = rig.add("a", {notifying("job")});
        runOnce(rig, a, Outcome::Failed);
        a.load({defined("job", "notify = [" + hook(", on = 'lost'") + ", " + hook() + ']')});
        const std::vector<store::Alert> due = exchange(a);
        QVERIFY(due.size() == 1 && due[0].channel == "job/2" && !rig.exists(rig.keys().unsent("job")));
    }

    void theNotesOfPartsMakeOneVerdictHoweverOftenTheyComeAndStayBounded() {
        Rig rig;
        Caller& a = rig.add("a", {defined("job")});
        const auto note = [&](int firing, const char* part, Outcome outcome) {
            const store::PartNote each{"job", QString::number(firing), 2, part, outcome};
            exchange(a, {.parts = {each, each}});
            exchange(a, {.parts = {each}});
        };
        note(1000, "0", Outcome::Running);
        note(1000, "0", Outcome::Succeeded);
        note(1000, "1", Outcome::Running);
        QCOMPARE(rig.alerts("job/ping"), "start");
        note(1000, "1", Outcome::Succeeded);
        QCOMPARE(rig.alerts("job/ping"), "start success");
        for (int firing = 1001; firing < 1250; ++firing) {
            exchange(a, {.parts = {{"job", QString::number(firing), 2, "0"}}});
        }
        QVERIFY(rig.call({"HLEN", rig.keys().pings("job")}).number() <= 200);
    }
};

SOLOCRON_TEST(AlertsTest)

} // namespace solocron::test

#include "alerts_test.moc"
