#include "app/cli/terminal.h"
#include "store/reading/queries.h"
#include "support/http/http_server.h"

#include <QJsonDocument>

namespace solocron::test {

/// Health as a person on call meets it: every command, the nodes' verdicts and the alerts must agree.
class StatusTest : public QObject {
    Q_OBJECT

    using Healths = QMap<QString, QString>;

    /// Of the jobs that are not ok.
    static Healths listed(const Terminal& solocron) {
        Healths healths;
        for (const auto job : solocron("jobs --json").json()) {
            if (job[u"health"] != "ok") {
                healths.insert(job[u"name"].toString(), job[u"health"].toString());
            }
        }
        return healths;
    }

    static Healths judgedByNodes(Cluster& cluster) {
        store::Queries queries(cluster.store());
        const QHash<QString, Health> verdicts = blockOn(queries.verdicts());
        Healths healths;
        for (const auto& [job, health] : verdicts.asKeyValueRange()) {
            healths.insert(job, nameOf(health));
        }
        return healths;
    }

    static QStringList alertsAbout(const QString& job, const HttpServer& hook) {
        QStringList events;
        for (const HttpServer::Request& request : hook.requests()) {
            const QJsonDocument body = QJsonDocument::fromJson(request.body);
            events += body["job"] == job ? QStringList{body["event"].toString()} : QStringList();
        }
        return events;
    }

    static void verifyAllAgree(Cluster& cluster, const Healths& expected) {
        const Terminal solocron{cluster.url()};
        QTRY_COMPARE_WITH_TIMEOUT(judgedByNodes(cluster), expected, 2 * patienceMs);
        QTRY_COMPARE_WITH_TIMEOUT(listed(solocron), expected, patienceMs);
        const Result status = solocron("status");
        QCOMPARE(status.status, expected.isEmpty() ? 0 : 1);
        QCOMPARE(solocron("doctor --json").item("check", "jobs")["level"],
                 expected.isEmpty() ? "ok" : "warning");
        for (const auto& [job, health] : expected.asKeyValueRange()) {
            QVERIFY(status.gave(1, QString("job %1: %2\n").arg(job, health)));
            QVERIFY(solocron("why " + job).gave(0, "It is " + health));
        }
    }

private Q_SLOTS:
    void troubleIsShownEverywhereAndToldOnceUntilItIsMended() {
        HttpServer hook;
        Cluster cluster(R"(
            [defaults]
            notify = { url = "${HOOK}" }
            [jobs]
            hung = { schedule = "@every 1s", command = "while [ -e $DIR/ill ]; do sleep 0.1; done" }
            locked = { schedule = "@every 1s", command = "true", lock = { key = "left" } }
            shared = { schedule = "@every 1s", command = "true", lock = { key = "taken" } }
            outlasts = { schedule = "@every 200ms", command = "sleep 1" }
            good = { schedule = "@every 1s", command = "true" }
            parent = { schedule = "@every 1s", command = "[ ! -e $DIR/ill ]" }
            join = { after = ["good", "parent"], command = "true" }
            last = { after = ["join"], command = "true" }
            late = { schedule = "@every 1s", deadline = "8s", slow_after = "none", command = "while [ -e $DIR/ill ]; do sleep 0.1; done" }
            slow = { slow_after = "1s", command = "while [ -e $DIR/ill ]; do sleep 0.1; done" })");
        cluster.redis().call({"SET", "taken", "by another program", "EX", "3600"});
        cluster.startNodes(2, {.environment = {{"HOOK", hook.url()}}});
        cluster.awaitRecords("hung", Outcome::Succeeded);
        cluster.awaitRecords("last", Outcome::Succeeded);
        verifyAllAgree(cluster, {});

        cluster.write("ill", "");
        await("the lock to be free",
              [&] { return !cluster.redis().call({"SET", "left", "1", "NX"}).isNil(); });
        cluster.trigger("slow");
        verifyAllAgree(cluster, {{"hung", "stuck"},
                                 {"locked", "stuck"},
                                 {"parent", "failing"},
                                 {"join", "blocked"},
                                 {"last", "blocked"},
                                 {"late", "overdue"},
                                 {"slow", "slow"}});
        const Terminal solocron{cluster.url()};
        QVERIFY(solocron("jobs --json")
                    .item("name", "last")["health_reason"]
                    .toString()
                    .contains("wait for parent"));

        QFile::remove(cluster.path("ill"));
        cluster.redis().call({"DEL", "left"});
        verifyAllAgree(cluster, {});
        for (const auto& [job, event] : {std::pair("hung", "stuck"),
                                         {"locked", "stuck"},
                                         {"parent", "failed"},
                                         {"late", "overdue"},
                                         {"slow", "slow"}}) {
            QTRY_COMPARE_WITH_TIMEOUT(alertsAbout(job, hook), QStringList({event, "recovered"}), patienceMs);
        }
        for (const char* job : {"shared", "outlasts", "good", "join", "last"}) {
            QCOMPARE(alertsAbout(job, hook), QStringList());
        }
    }

    void aJobThatAlwaysLosesItsLockToAnotherIsStuck() {
        Cluster cluster(QString(R"(
            jobs.winner = { command = "touch $DIR/held; %1", lock = { key = "k" }, slow_after = "none" }
            jobs.loser = { schedule = "@every 200ms", command = "true", lock = { key = "k" } })")
                            .arg(untilGo));
        cluster.startNode("a");
        const Terminal solocron{cluster.url()};
        EVENTUALLY(QFile::exists(cluster.path("held")) || (cluster.trigger("winner"), false));
        verifyAllAgree(cluster, {{"loser", "stuck"}});
        QVERIFY(solocron("why loser").gave(0, "held by the job winner; give both jobs one `group`"));
        QVERIFY(!solocron("why loser").out.contains("othing holds it back"));
    }

    void aRollingDeployIsWellAndTheLossOfANodeIsNot() {
        HttpServer hook;
        const QString job = R"(jobs.%1 = { command = "true", notify = { url = "${HOOK}" } })";
        Cluster cluster(job.arg("tick"));
        cluster.write("other.toml", "jobs.other = { command = 'true' }");
        const NodeSetup setup{.environment = {{"HOOK", hook.url()}}};
        cluster.startNode("other", {.jobs = "other.toml"});
        cluster.startNode("old", setup).stop();
        const Terminal solocron{cluster.url()};
        verifyAllAgree(cluster, {{"tick", "unserved"}});
        NodeProcess& successor = cluster.startNode("new", setup);
        verifyAllAgree(cluster, {});
        cluster.awaitHeartbeats({"new"}, 1s);
        QCOMPARE(alertsAbout("tick", hook), QStringList());

        successor.kill();
        verifyAllAgree(cluster, {{"tick", "unserved"}});
        QVERIFY(solocron("status").gave(1, "node new: silent"));
    }

    void aPausedJobIsOnlyListedAndAPauseOfEverythingNeedsAttention() {
        Cluster cluster("jobs.one = { command = 'true' }\njobs.two = { command = 'true' }");
        const Terminal solocron{cluster.url()};
        QVERIFY(solocron("status").gave(1, "namespace default: empty"));
        cluster.startNode("a");
        QVERIFY(solocron("status").gave(0, "Nothing needs attention (2 jobs, 1 node up)."));
        QVERIFY(solocron("pause one --reason migration").gave(0));
        QVERIFY(solocron("status").gave(0, "job one: paused"));
        QTRY_COMPARE_WITH_TIMEOUT(judgedByNodes(cluster), Healths({{"one", "paused"}}), patienceMs);

        QVERIFY(solocron("pause --all").gave(0));
        const Result result = solocron("status --json");
        const QJsonDocument status = QJsonDocument::fromJson(result.out.toUtf8());
        QVERIFY(result.status == 1 && status["ok"] == false && status["items"].toArray().size() == 2);
        QVERIFY(status["items"][0]["kind"] == "namespace" && status["items"][0]["condition"] == "paused");
        QVERIFY(status["items"][1]["name"] == "one" && status["items"][1]["needs_attention"] == false);

        QVERIFY(solocron("resume --all").gave(0));
        cluster.stopNodes();
        QVERIFY(solocron("status").gave(1, "No node is up"));
    }
};

SOLOCRON_TEST(StatusTest)

} // namespace solocron::test

#include "status_test.moc"
