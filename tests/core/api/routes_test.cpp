#include "core/api/api_server.h"

#include <csignal>

namespace solocron::test {

class RoutesTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Cluster> cluster_;
    std::unique_ptr<ApiServer> api_;
    Terminal solocron;

    Answer ask(const QString& line, const QByteArray& body = {}) const { return api_->ask("ci", line, body); }

private Q_SLOTS:
    void initTestCase() {
        cluster_ = std::make_unique<Cluster>(QString(R"(
            jobs.export = { command = 'echo "for $SOLOCRON_PARAM_CUSTOMER"', params.customer = { pattern = "[^!]+" }, tags = ["data"] }
            jobs.flaky = { command = '[ $SOLOCRON_SHARD$SOLOCRON_ATTEMPT != 11 ]', shards = 3, retries = 1, retry_delay = "300ms" }
            jobs.broken = { command = "[ $SOLOCRON_SHARD = 0 ] || [ -e $DIR/mended ]", shards = 2, retries = 1, retry_delay = "100ms" }
            jobs.unkept = { command = "true", keep_runs = 1, shards = 6 }
            jobs.talker = { command = "printf one; %1; printf two" }
            jobs.loud = { command = "seq 10000", output = "1KiB" }
            jobs.endless = { command = "sleep 600", lock = { key = "mine" } }
            jobs."größe" = { command = "true" }
        )")
                                                 .arg(untilGo));
        cluster_->startNode("alpha");
        solocron = {cluster_->url()};
        api_ = std::make_unique<ApiServer>(cluster_->url(), tokenEntry("ci", "operator"));
    }

    void cleanupTestCase() {
        api_.reset();
        cluster_.reset();
    }

    void aParameterReachesTheRunAsData() {
        const QString id = api_->trigger("ci", "export", R"({"params": {"customer": "$(id) <é>"}})");
        QCOMPARE(api_->outcome("ci", id)["outcome"], "succeeded");
        QCOMPARE(ask("GET /v1/runs/" + id).object()["params"].toObject()["customer"], "$(id) <é>");
        const Answer output = ask("GET /v1/runs/" + id + "/output");
        QCOMPARE(output.body, "for $(id) <é>\n");
        QCOMPARE(output.header("Content-Type"), "text/plain; charset=utf-8");
        QCOMPARE(output.header("X-Content-Type-Options"), "nosniff");
        QCOMPARE(solocron("events --json").item("action", "trigger")["by"], "ci");
    }

    void theOutcomeCoversPartsAndRetries() {
        const QJsonObject flaky = api_->outcome("ci", api_->trigger("ci", "flaky"));
        QCOMPARE(flaky["outcome"], "succeeded");
        QCOMPARE(flaky["runs"].toArray().size(), 3);
        QCOMPARE(flaky["runs"][1]["attempt"], 2);
        QCOMPARE(api_->outcome("ci", api_->trigger("ci", "unkept"))["outcome"], "succeeded");
        QCOMPARE(
            api_->outcome("ci", api_->trigger("ci", "flaky", R"({"in": "500ms"})"))["runs"].toArray().size(),
            3);

        const QJsonObject broken = api_->outcome("ci", api_->trigger("ci", "broken"));
        QCOMPARE(broken["outcome"], "failed");
        QCOMPARE(broken["runs"][1]["attempt"], 2);
        cluster_->write("mended", {});
        const Answer again = ask("POST /v1/jobs/broken/rerun");
        QCOMPARE(again.each("cause"), QStringList{"rerun"});
        QCOMPARE(api_->outcome("ci", again.each("id").first())["outcome"], "succeeded");
    }

    void outputIsFollowedByOffset() {
        const QString id = api_->trigger("ci", "talker");
        const QString line = "GET /v1/runs/" + id + "/output?offset=";
        EVENTUALLY(ask(line + "0").body == "one");
        QCOMPARE(ask(line + "0").header("Solocron-Offset"), "3");
        QCOMPARE(ask(line + "3").header("Solocron-More"), "true");
        QCOMPARE(ask("GET /v1/runs/" + id + "/outcome").object()["outcome"], "running");
        cluster_->write("go", {});
        api_->outcome("ci", id);
        QCOMPARE(ask(line + "3").body, "two");
        QCOMPARE(ask(line + "3").header("Solocron-More"), "false");

        const QString loud = api_->trigger("ci", "loud");
        api_->outcome("ci", loud);
        QCOMPARE(ask("GET /v1/runs/" + loud + "/output").body, solocron("logs loud").out.toUtf8());
    }

    void aKeyedRunWaitsAndIsCancelled() {
        const QByteArray body = QByteArray(R"({"params": {"customer": "1"}, "at": "AT", "key": "order-1"})")
                                    .replace("AT", formatScheduled(cluster_->now() + 24h).toUtf8());
        const QString id = api_->trigger("ci", "export", body);
        QCOMPARE(api_->trigger("ci", "export", body), id);
        QCOMPARE(ask("GET /v1/runs/" + id + "/outcome").object()["outcome"], "queued");
        QCOMPARE(ask("POST /v1/jobs/export/cancel", R"({"key": "order-1"})").object()["dropped"], 1);
        QCOMPARE(api_->outcome("ci", id)["outcome"], "cancelled");
        QVERIFY(ask("POST /v1/jobs/export/cancel", R"({"key": "order-1"})").refuses(422, "key"));
    }

    void anotherServerFindsARunAtEveryStage() {
        const QString ended = api_->trigger("ci", "gr%C3%B6%C3%9Fe");
        api_->outcome("ci", ended);
        const QString delayed = api_->trigger("ci", "loud", R"({"in": "1h"})");
        const QString running = api_->trigger("ci", "endless");
        cluster_->awaitRunning("endless");
        const ApiServer other(cluster_->url(), tokenEntry("ci", "viewer"));
        QVERIFY(other.ask("ci", "GET /v1/runs/" + ended + "?job=loud").refuses(404, "id"));
        QCOMPARE(other.ask("ci", "GET /v1/runs/" + ended).object()["job"], "größe");
        QCOMPARE(other.ask("ci", "GET /v1/runs/" + delayed).object()["outcome"], "queued");
        QCOMPARE(other.ask("ci", "GET /v1/runs/" + running + "/outcome").object()["outcome"], "running");
        QVERIFY(other.ask("ci", "GET /v1/runs/1").refuses(404, "id"));
    }

    void listingsAreThoseOfTheCommandLine() {
        QCOMPARE(ask("GET /v1/jobs").array(), solocron("jobs --json").json());
        QCOMPARE(ask("GET /v1/runs").array(), solocron("runs --json").json());
        QCOMPARE(ask("GET /v1/runs?job=broken&outcome=failed,lost&node=alpha").array(),
                 solocron("runs broken --outcome failed,lost --node alpha --json").json());
        QCOMPARE(ask("GET /v1/nodes").array()[0][u"jobs"], solocron("nodes --json").json()[0][u"jobs"]);
        QVERIFY(ask("GET /v1/locks").each("key").contains("mine"));
        QCOMPARE(ask("GET /v1/jobs?tag=data&health=ok,slow").each("name"), QStringList{"export"});
        QCOMPARE(ask("GET /v1/jobs?name=e*").each("name"), QStringList({"endless", "export"}));
        QCOMPARE(ask("GET /v1/runs?limit=1").header("Solocron-More"), "true");
        QCOMPARE(ask("GET /v1/runs?limit=1000").header("Solocron-More"), "false");
    }

    void theDocumentHasEveryField() {
        const QJsonValue schemas = ask("GET /v1/openapi.json").object().value("components")[u"schemas"];
        const auto fieldsOf = [&](const char* name) {
            return schemas[name][u"properties"].toObject().keys();
        };
        const auto firstOf = [&](const QString& path) {
            return ask("GET " + path).array()[0].toObject().keys();
        };
        QCOMPARE(firstOf("/v1/jobs"), fieldsOf("Job"));
        QCOMPARE(firstOf("/v1/runs"), fieldsOf("Run"));
        QCOMPARE(firstOf("/v1/nodes"), fieldsOf("Node"));
        QCOMPARE(firstOf("/v1/locks"), fieldsOf("Lock"));
        QCOMPARE(ask("GET /v1/status").object().keys(), fieldsOf("Status"));
    }

    void aPauseHoldsTriggersUntilItIsResumed() {
        const QJsonObject job =
            ask("POST /v1/jobs/talker/pause", R"({"for": "2h", "reason": "move"})").object();
        QCOMPARE(job["pause"]["by"], "ci");
        QVERIFY(ask("POST /v1/jobs/talker/trigger").refuses(409, {}, "paused"));
        QVERIFY(ask("POST /v1/jobs/talker/pause", R"({"for": "1h"})").refuses(409));
        QCOMPARE(ask("POST /v1/jobs/talker/pause", R"({"for": "1h", "force": true})").status, 200);
        QCOMPARE(ask("POST /v1/jobs/talker/resume").object()["was_paused"], true);
        QCOMPARE(ask("GET /v1/jobs/talker").object()["state"], "active");
    }

    void badInputNamesTheFieldAndChangesNothing_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("field");
        const auto row = [](const char* line, const QByteArray& body, int status, const char* field) {
            QTest::addRow("%s %s", line, body.left(60).constData()) << line << body << status << field;
        };
        const char* trigger = "POST /v1/jobs/export/trigger";
        row(trigger, "{", 400, "body");
        row(trigger, "[]", 400, "body");
        row(trigger, QByteArray(100'000, '['), 400, "body");
        row(trigger, R"({"command": "id"})", 400, "command");
        row(trigger, R"({"params": []})", 400, "params");
        row(trigger, R"({"params": {"customer": 42}})", 400, "params.customer");
        row(trigger, R"({"params": {"customer": "!"}})", 422, "params.customer");
        row(trigger, R"({"params": {"customer": "a\u0000b"}})", 422, "params.customer");
        row(trigger, R"({"params": {"customer": "1", "other": "1"}})", 422, "params.other");
        row(trigger, "", 422, "params.customer");
        row(trigger, R"({"at": "tomorrow"})", 422, "at");
        row(trigger, R"({"at": "2099-01-01T00:00:00Z", "in": "1h"})", 422, "in");
        row("POST /v1/jobs/export/trigger?key=1", "", 400, "key");
        row("POST /v1/jobs/endless/cancel", R"({"run": null})", 400, "run");
        row("POST /v1/jobs/endless/cancel", R"({"run": ""})", 422, "run");
        row("POST /v1/jobs/endless/cancel", R"({"run": "1"})", 422, "run");
        row("POST /v1/jobs/endless/rerun", R"({"run": "x"})", 422, "run");
        row("POST /v1/jobs/endless/pause", R"({"for": "0s"})", 422, "for");
        row("POST /v1/jobs/endless/pause",
            QByteArray(R"({"reason": "x"})").replace("x", QByteArray(1001, 'x')), 422, "reason");
        row("POST /v1/jobs/*/pause", "", 404, "name");
        row("POST /v1/jobs/endless%00/pause", "", 404, "name");
        row("POST /v1/jobs/endless%2Fpause", "", 405, "");
        row("POST /v1/jobs/nothing/trigger", "", 404, "name");
        row("PUT /v1/jobs/new", R"({"command": "id"})", 405, "");
        row("GET /v1/jobs/export/trigger", "", 405, "");
        row("GET /v2/jobs", "", 404, "");
        row("GET /v1/jobs?health=fine", "", 422, "health");
        row("GET /v1/locks?match=*", "", 400, "match");
        row("GET /v1/runs?limit=0", "", 422, "limit");
        row("GET /v1/runs?limit=1&limit=2", "", 400, "limit");
        row("GET /v1/runs?job=nothing", "", 404, "job");
        row("GET /v1/runs?node=nothing", "", 404, "node");
        row("GET /v1/runs/x/output", "", 404, "id");
        row("GET /v1/runs/1/outcome?wait=26", "", 422, "wait");
    }

    void badInputNamesTheFieldAndChangesNothing() {
        QFETCH(QString, line);
        QFETCH(QByteArray, body);
        QFETCH(int, status);
        QFETCH(QString, field);
        const QByteArrayList countEvents{"XLEN", cluster_->store().keys().events()};
        const qint64 before = cluster_->redis().call(countEvents).number();
        QVERIFY(ask(line, body).refuses(status, field));
        QCOMPARE(cluster_->redis().call(countEvents).number(), before);
    }

    void stoppingAnswersThoseWhoWait() {
        ApiServer other(cluster_->url(), tokenEntry("ci", "viewer"));
        const QString id = cluster_->awaitRunning("endless").id;
        RawClient waiting(other.port(), ApiServer::request("ci", "GET /v1/runs/" + id + "/outcome?wait=25"));
        QCOMPARE(other.ask("ci", "GET /v1/runs/" + id).status, 200);
        other.signal(SIGTERM);
        QCOMPARE(waiting.answer().object()["ended"], false);
        QCOMPARE(other.wait(), 0);
    }

    void cancelEndsARunningRun() {
        const QString id = cluster_->awaitRunning("endless").id;
        const QJsonObject done = ask("POST /v1/jobs/endless/cancel").object();
        QVERIFY(done["ended"].toArray().contains(id) || done["unconfirmed"].toArray().contains(id));
        QCOMPARE(api_->outcome("ci", id)["outcome"], "cancelled");
    }

    void itOutlastsRedis() {
        RedisServer redis;
        const ApiServer api(redis.url(), tokenEntry("ci", "operator"));
        QVERIFY(api.ask("ci", "GET /v1/jobs").refuses(503, {}, "no node has joined"));
        redis.kill();
        QVERIFY(api.ask("ci", "GET /v1/status").refuses(503, {}, "cannot be reached"));
        redis.start();
        EVENTUALLY(api.ask("ci", "GET /v1/status").body.contains(R"("ok":false)"));
    }
};

SOLOCRON_TEST(RoutesTest)

} // namespace solocron::test

#include "routes_test.moc"
