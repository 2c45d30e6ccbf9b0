#include "core/node/fake_application.h"
#include "core/node/scenes.h"

#include <QJsonDocument>

#include <sys/socket.h>
#include <unistd.h>

namespace solocron::test {

class WorkersTest : public QObject {
    Q_OBJECT

    using State = store::NodeRecord::State;

    static QByteArray work(const QByteArray& keys = "{}") {
        return R"([{"name":"work","keys":)" + keys + "}]";
    }

    static QJsonObject begin(Cluster& cluster, FakeApplication& application) {
        cluster.trigger("work");
        return application.next("start");
    }

    static bool exists(Cluster& cluster, const QByteArray& key) {
        return cluster.redis().call({"EXISTS", key}).number() == 1;
    }

private Q_SLOTS:
    void aRunHasItsFactsOutputProgressAndOutcome() {
        Cluster cluster("");
        FakeApplication application(cluster.url(), work(R"({"params":{"day":{"default":"mon"},"n":{}}})"));
        application.startNode();
        // Before the node is ready, so before Redis has the job.
        const QJsonObject answer =
            application.ask("trigger", R"({"id":7,"job":"work","params":{"n":5},"key":"k"})");
        const QJsonObject start = application.next("start");
        QCOMPARE(answer["id"], 7);
        QCOMPARE(answer["run"], start["run"]);
        QCOMPARE(start["params"], jsonObject(R"({"day":"mon","n":"5"})"));
        QCOMPARE(start["key"], "k");
        QCOMPARE(start["cause"], "trigger");
        QCOMPARE(start["fencing_token"].toInteger(), cluster.awaitRunning("work").fencingToken);

        application.send("progress", {{"run", start["run"]}, {"done", 3}, {"total", 10}, {"text", "5 up"}});
        EVENTUALLY(cluster.awaitRunning("work").progress.has_value());
        application.write("not json\r\n\n{\"type\":\"from the future\"}\n");
        application.send("output", {{"run", start["run"]}, {"text", "naïve\n"}});
        application.send("end", {{"run", start["run"]}, {"error", "out of\npaper"}});
        const Run run = cluster.awaitRecords("work", Outcome::Failed).front();
        QCOMPARE(run.reason, "out of\\npaper");
        QCOMPARE(run.progress, RunProgress(3, 10, "5 up"));
        QCOMPARE(cluster.output(run.id), "naïve\n");
        EVENTUALLY(application.recorded() == QStringList{run.id});
        EVENTUALLY(application.log().contains("is not JSON"));
    }

    void requestsThatFailSayOfWhatKind() {
        Cluster cluster("");
        FakeApplication application(cluster.url(), work());
        application.join();
        for (const char* wrong : {R"({"job":"other"})", R"({"job":"work","params":{"x":"1"}})",
                                  R"({"job":"work","in_ms":"soon"})", R"({"job":"*"})"}) {
            QCOMPARE(application.ask("trigger", wrong)["kind"], "invalid");
        }
        QCOMPARE(application.ask("cancel", R"({"job":"work"})")["kind"], "invalid");
        QCOMPARE(application.ask("trigger", R"({"job":"work","key":"k","in_ms":600000})")["is_new"], true);
        QCOMPARE(application.ask("cancel", R"({"job":"work","key":"k"})")["found"], true);
        QCOMPARE(application.ask("cancel", R"({"job":"work","key":"k"})")["found"], false);
        QCOMPARE(application.ask("cancel", R"({"job":"work","run":"12"})")["found"], false);
        blockOn(cluster.operations().pause({"work"}, {}, {}));
        QCOMPARE(application.ask("trigger", R"({"job":"work"})")["kind"], "refused");
    }

    void aWrongHelloIsRefused_data() {
        QTest::addColumn<QByteArray>("jobs");
        QTest::addColumn<QByteArray>("more");
        QTest::addColumn<QString>("message");
        const auto row = [](const QByteArray& jobs, const QByteArray& more, const char* message) {
            QTest::newRow(message) << jobs << more << message;
        };
        row(work(R"({"colour":"red"})"), "{}", R"(job "work": unknown key "colour")");
        row(work(R"({"retries":"many"})"), "{}", "retries must be a whole number from 0 to 100");
        row(work(R"({"command":"true"})"), "{}", "cannot also have command");
        row(R"([{"name":"work"},{"name":"work"}])", "{}", "the name is already taken");
        row(work(), R"({"protocol":2})", "install a Solocron");
        row(work(), R"({"pid":0})", "no process with the pid 0");
        row(work(), R"({"cluster":{"notfy":1}})", R"(cluster: unknown key "notfy")");
        row(work(), R"({"arguments":["--url=secret"]})", "a worker has no option --url");
        row(work(),
            R"({"arguments":["--slots","redis:/)"
            R"(/:secret@x"]})",
            "--slots: a URL is no value");
        row(work(), R"({"arguments":[]})", "no Redis is given: set url in the application");
        row(work(), R"({"session":"mine"})", "session is not one");
    }

    void aWrongHelloIsRefused() {
        QFETCH(const QByteArray, jobs);
        QFETCH(const QByteArray, more);
        QFETCH(const QString, message);
        const QTemporaryDir empty;
        FakeApplication application("unix://" + empty.filePath("none"), jobs, more);
        const QJsonObject answer = application.startNode();
        const QString said = answer["message"].toString();
        QVERIFY2(said.contains(message) && !said.contains("secret") && !said.contains("quotes"),
                 qPrintable(said));
        QCOMPARE(answer["job"].toString(), more == "{}" ? "work" : "");
        QCOMPARE(application.awaitExitOfNode(), 2);
    }

    void numbersAsTextMakeTheSameDefinition() {
        Cluster cluster("");
        FakeApplication first(cluster.url(),
                              work(R"({"retries":2,"rerun_lost":true,"lock":{"db":2,"value":"1"}})"));
        first.join();
        const QString digest = cluster.jobField("work", "digest");
        FakeApplication second(cluster.url(),
                               work(R"({"retries":"2","rerun_lost":"True","lock":{"db":"2","value":"1"}})"));
        second.join();
        QCOMPARE(cluster.jobField("work", "digest"), digest);
        QVERIFY(first.name().endsWith("-shop"));
        QCOMPARE(second.name(), first.name() + "-2");
    }

    void aKilledApplicationsRunsAreLostAndPassOn() {
        Cluster cluster("");
        const QByteArray jobs = work(R"({"rerun_lost":true,"lease":"10m","lock":{"ttl":"10m"}})");
        FakeApplication first(cluster.url(), jobs);
        first.join();
        const QJsonObject start = begin(cluster, first);
        FakeApplication second(cluster.url(), jobs);
        second.join();
        first.send("output", {{"run", start["run"]}, {"text", "last words"}});
        first.ask("cancel", R"({"job":"work","key":"none"})");
        first.exit();

        QCOMPARE(second.next("start")["attempt"], 2);
        QCOMPARE(cluster.records("work", Outcome::Lost).at(0).reason, "its application died");
        QCOMPARE(cluster.output(start["run"].toString()), "last words");
        EVENTUALLY(cluster.nodeRecord(first.name())->state == State::Dead);
        QCOMPARE(first.awaitExitOfNode(), 0);
    }

    void theNextNodeTakesOverARunWithItsLeaseAndLock() {
        Cluster cluster("");
        const QByteArray jobs = work(R"({"rerun_lost":true,"lock":{"key":"classic"}})");
        FakeApplication first(cluster.url(), jobs);
        first.join();
        const QJsonObject start = begin(cluster, first);
        const QString runId = start["run"].toString();
        FakeApplication second(cluster.url(), jobs);
        second.join();
        first.send("output", {{"run", runId}, {"text", "before\n"}});
        EVENTUALLY(cluster.output(runId) == "before\n");
        const QString name = first.name();
        first.killNode();
        cluster.awaitHeartbeats({second.name()}, 1s);
        QVERIFY(exists(cluster, "classic") && exists(cluster, cluster.store().keys().lease("work")));

        cluster.redis().call({"PEXPIRE", "classic", "3600000"});
        first.join({QJsonObject{{"ticket", start["ticket"]}, {"printed", 7}}});
        QCOMPARE(first.name(), name);
        EVENTUALLY(cluster.redis().call({"PTTL", "classic"}).number() < 1'000'000);
        first.send("output", {{"run", runId}, {"text", "after\n"}});
        first.send("end", {{"run", runId}});
        QCOMPARE(cluster.awaitRecords("work", Outcome::Succeeded).front().id, runId);
        QCOMPARE(cluster.output(runId), "before\nafter\n");
        QCOMPARE(cluster.records("work").size(), 1U);
        QVERIFY(!exists(cluster, "classic") && !first.has("start") && !second.has("start"));

        // An end that was recorded, but not confirmed, counts once. And the new node's claims are new to
        // Redis.
        second.send("shutdown");
        QCOMPARE(second.awaitExitOfNode(), 0);
        first.killNode();
        first.startNode({QJsonObject{{"ticket", start["ticket"]}, {"printed", 13}}});
        first.send("end", {{"run", runId}});
        EVENTUALLY(first.recorded().contains(runId));
        first.send("end", {{"run", begin(cluster, first)["run"]}});
        cluster.awaitRecords("work", Outcome::Succeeded, 2);
        QCOMPARE(cluster.records("work").size(), 2U);
    }

    void theNextNodeTakesBackWhatRedisForgotMeanwhile() {
        Cluster cluster("");
        FakeApplication application(
            cluster.url(), R"([{"name":"work","keys":{"lock":{"key":"classic"}}},{"name":"other"}])");
        application.join();
        const QJsonObject going = begin(cluster, application);
        cluster.trigger("other");
        const QJsonObject ended = application.next("start");
        application.killNode();
        cluster.redis().call({"FLUSHALL"});
        application.startNode(
            {QJsonObject{{"ticket", going["ticket"]}}, QJsonObject{{"ticket", ended["ticket"]}}});
        application.send("end", {{"run", ended["run"]}, {"error", "out of paper"}, {"ago_ms", 3'600'000}});

        const Run failed = cluster.awaitRecords("other", Outcome::Failed).front();
        QCOMPARE(failed.finishedAt, failed.startedAt);
        QCOMPARE(cluster.awaitRunning("work").id, going["run"].toString());
        QVERIFY(exists(cluster, "classic") && !application.has("stop"));
    }

    void aRunThatTheApplicationNeverHeardOfIsLost() {
        Cluster cluster("");
        FakeApplication application(cluster.url(), work(R"({"rerun_lost":true,"lease":"10m"})"));
        application.join();
        begin(cluster, application);
        application.killNode();
        application.join();
        QCOMPARE(application.next("start")["attempt"], 2);
        QCOMPARE(cluster.records("work", Outcome::Lost).at(0).reason, "its node died before starting it");
    }

    void theGuardFreesLeasesIfNodeAndApplicationDieTogether() {
        Cluster cluster("");
        FakeApplication application(cluster.url(), work(R"({"lease":"10m"})"));
        application.join();
        begin(cluster, application);
        application.killNode();
        application.exit();
        QCOMPARE(cluster.awaitRecords("work", Outcome::Lost).front().reason, "its node died");
    }

    void aRunThatIgnoresItsStopKeepsItsLeaseAndItsOutcomeAcrossNodes() {
        Cluster cluster("");
        FakeApplication application(cluster.url(), work(R"({"timeout":"100ms","kill_after":"100ms"})"));
        application.join();
        const QJsonObject start = begin(cluster, application);
        const QJsonObject stop = application.next("stop");
        QCOMPARE(stop["outcome"], "timed_out");
        cluster.awaitHeartbeats({application.name()}, 500ms);
        application.killNode();
        application.join({QJsonObject{{"ticket", start["ticket"]}, {"stop", stop}}});
        QVERIFY(exists(cluster, cluster.store().keys().lease("work")) && !application.has("stop"));
        application.send("end", {{"run", start["run"]}});
        QCOMPARE(cluster.awaitRecords("work", Outcome::TimedOut).front().reason, "timed out after 100ms");
    }

    void aFrozenApplicationKeepsItsLeasesAndGetsNothingNew() {
        Cluster cluster("");
        FakeApplication application(cluster.url(), R"([{"name":"work"},{"name":"other"}])");
        application.join();
        const QJsonObject start = begin(cluster, application);
        application.ask("trigger", R"({"job":"other","in_ms":600000})");
        application.setFrozen(true);
        EVENTUALLY(cluster.nodeRecord(application.name())->error == store::frozenApplication);
        QVERIFY_THROWS_EXCEPTION(store::Refusal, cluster.trigger("other"));
        const QByteArray lease = cluster.store().keys().lease("work");
        cluster.redis().call({"PEXPIRE", lease, "3600000"});
        EVENTUALLY(cluster.redis().call({"PTTL", lease}).number() < 1'000'000);

        application.setFrozen(false);
        EVENTUALLY(cluster.nodeRecord(application.name())->state == State::Up);
        cluster.trigger("other");
        QCOMPARE(application.next("start")["job"], "other");
        application.send("end", {{"run", start["run"]}});
        cluster.awaitRecords("work", Outcome::Succeeded);
    }

    void aNodeIsNotReadyOnceHalfOfALeaseIsGone() {
        Cluster cluster("");
        FakeApplication application(cluster.url(), work(R"({"lease":"4s"})"));
        application.join();
        begin(cluster, application);
        cluster.redis().freeze();
        application.next("stop");
        QVERIFY(!application.isReady());
        cluster.redis().thaw();
    }

    void shutdownStopsRunsAfterTheGracePeriod() {
        Cluster cluster("");
        FakeApplication application(cluster.url(), work());
        application.join();
        const QJsonObject start = begin(cluster, application);
        application.send("shutdown", {{"grace_ms", 100}});
        QCOMPARE(application.next("stop")["outcome"], "cancelled");
        application.send("end", {{"run", start["run"]}});
        QCOMPARE(application.awaitExitOfNode(), 0);
        QCOMPARE(cluster.records("work", Outcome::Cancelled).size(), 1U);
        QCOMPARE(cluster.nodeRecord(application.name())->state, State::Stopped);
    }

    void aNodeThatIsStartedAgainDuringShutdownIsReadyAndRecordsTheRun() {
        Cluster cluster("");
        FakeApplication application(cluster.url(), work());
        application.join();
        const QJsonObject start = begin(cluster, application);
        application.killNode();
        cluster.redis().freeze();
        application.startNode({QJsonObject{{"ticket", start["ticket"]}}});
        application.send("shutdown");
        cluster.redis().thaw();
        EVENTUALLY(application.isReady());
        application.send("end", {{"run", start["run"]}});
        QCOMPARE(application.awaitExitOfNode(), 0);
        QCOMPARE(cluster.records("work", Outcome::Succeeded).size(), 1U);
    }

    void aJobWaitsForItsInitialDelay() {
        Cluster cluster("");
        FakeApplication application(
            cluster.url(),
            R"([{"name":"late","keys":{"schedule":"@every 100ms"},"initial_delay_ms":3600000},)"
            R"({"name":"soon","keys":{"schedule":"@every 100ms"},"initial_delay_ms":1000}])");
        const Instant begun = cluster.now();
        application.startNode();
        QCOMPARE(application.next("start")["job"], "soon");
        QVERIFY(cluster.now() - begun >= 1s);
        QVERIFY(cluster.running("late").empty());
        QCOMPARE(QProcess::execute(programPath("solocron"), {"status", "--redis", cluster.url()}), 0);
    }

    void theChannelMayBeAnInheritedSocket() {
        const QTemporaryDir empty;
        std::array<int, 2> ends{};
        QCOMPARE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
        QFile ours;
        QVERIFY(ours.open(ends[0], QIODevice::ReadWrite | QIODevice::Unbuffered, QFile::AutoCloseHandle));
        QProcess node;
        node.start(programPath("solocron"), {"node", "--worker-fd", QString::number(ends[1]), "--redis",
                                             "unix://" + empty.filePath("none")});
        close(ends[1]);
        ours.write(R"({"type":"hello","protocol":1,"pid":)" + QByteArray::number(getpid()) + "}\n");
        QCOMPARE(jsonObject(ours.readLine()).value("type"), "welcome");
        QCOMPARE(jsonObject(ours.readLine()).value("reason"), "not connected to Redis");
        shutdown(ends[0], SHUT_WR);
        QVERIFY(node.waitForFinished(patienceMs));
        QCOMPARE(node.exitCode(), 0);
    }
};

SOLOCRON_TEST(WorkersTest)

} // namespace solocron::test

#include "workers_test.moc"
