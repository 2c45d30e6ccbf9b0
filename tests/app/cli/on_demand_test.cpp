#include "app/cli/terminal.h"
#include "support/http/http_server.h"

#include <QJsonDocument>

namespace solocron::test {

class OnDemandTest : public QObject {
    Q_OBJECT

    static inline const QString awkward = R"(a "b" $(touch $DIR/hacked) ${HOME} &x=/ü\)";

    HttpServer server_;
    std::unique_ptr<Cluster> cluster_;
    Terminal solocron;

private Q_SLOTS:
    void initTestCase() {
        cluster_ = std::make_unique<Cluster>(QString(R"(
            jobs.export = { command = 'printf %s "$SOLOCRON_PARAM_CUSTOMER/$SOLOCRON_PARAM_NOTE"', params = { customer.pattern = "[0-9]+", note.default = "none" } }
            jobs.remind = { command = 'echo $SOLOCRON_KEY', overlap = "allow" }
            jobs.split = { command = "true", shards = 2 }
            jobs.call = { params.text = {}, http = { url = "URL?q=${SOLOCRON_PARAM_TEXT}", body = '{"in": "<${SOLOCRON_PARAM_TEXT}>", "bare": ${SOLOCRON_PARAM_TEXT}}' } }
        )")
                                                 .replace("URL", server_.url("/call")));
        cluster_->startNodes(2);
        solocron = {cluster_->url()};
    }

    void cleanupTestCase() { cluster_.reset(); }

    void aWrongRequestQueuesNothing() {
        QVERIFY(solocron("trigger export").gave(2, "customer of export needs a value"));
        QVERIFY(solocron("trigger export --param customer=4x").gave(2, "must match"));
        QVERIFY(solocron("trigger export --param customer=4 --param colour=red").gave(2, "no parameter"));
        QVERIFY(solocron("trigger export --param customer=4 --param customer=5").gave(2, "twice"));
        QVERIFY(solocron("trigger export --param customer").gave(2, "NAME=VALUE"));
        QVERIFY(solocron("trigger remind --in 1h --at tomorrow").gave(2));
        QVERIFY(solocron("trigger remind --in soon").gave(2, "--in"));
        QVERIFY(solocron.run({"trigger", "remind", "--key", ""}).gave(2, "--key"));
        QVERIFY(solocron.run({"cancel", "remind", "--key", ""}).gave(2, "key"));
        QVERIFY(solocron("runs --json").json().isEmpty());
    }

    void aValueReachesACommandAsData() {
        QCOMPARE(solocron("trigger export --param customer=42 --wait").out, "42/none");
        const Result result = solocron.run(
            {"trigger", "--param", "note=" + awkward, "export", "--param", "customer=7", "--wait"});
        QCOMPARE(result.out, "7/" + awkward);
        QVERIFY(!QFile::exists(cluster_->path("hacked")));
        QCOMPARE(solocron("runs export --json").json().at(0)["params"]["note"].toString(), awkward);
    }

    void aValueReachesARequestAsData() {
        QVERIFY(solocron.run({"trigger", "call", "--param", "text=" + awkward}).gave(0));
        cluster_->awaitRecords("call", Outcome::Succeeded);
        const HttpServer::Request request = server_.requests().at(0);
        const QByteArray query = request.head.split(' ').at(1).split('?').at(1);
        QVERIFY(!query.contains('&') && query.count('=') == 1);
        QCOMPARE(QUrl::fromPercentEncoding(query), "q=" + awkward);
        QCOMPARE(QJsonDocument::fromJson(request.body).object(),
                 QJsonObject({{"in", QString('<' + awkward + '>')}, {"bare", awkward}}));
    }

    void theNodeChecksWhatRedisHolds() {
        const QString id =
            solocron("trigger export --param customer=1 --in 1h --json").json().at(0)["id"].toString();
        const QByteArray packed = QByteArray::number(id.toLongLong(), 16);
        const store::Keys& keys = cluster_->store().keys();
        cluster_->redis().call({"HSET", keys.demands("export"), packed, R"({"params":{"customer":"x"}})"});
        cluster_->redis().call({"ZADD", keys.delayed("export"), "1000", packed});
        cluster_->redis().call({"ZADD", keys.delays(), "1000", "export"});
        const Run run = cluster_->awaitRecords("export", Outcome::Failed).at(0);
        QVERIFY2(run.reason.startsWith("not started: the parameter customer"), qPrintable(run.reason));
        QVERIFY(cluster_->output(id).isEmpty());
    }

    void aKeyedRunIsShownGivenAgainAndCancelled() {
        const QJsonValue run = solocron("trigger remind --in 2h --key order-7 --json").json().at(0);
        const QString id = run["id"].toString();
        QCOMPARE(solocron("trigger remind --key order-7 --json").json().at(0), run);
        QCOMPARE(solocron("runs remind --json").item("key", "order-7")["outcome"].toString(), "queued");
        QVERIFY(solocron("upcoming --json").gave(0, id));
        QVERIFY(solocron("why remind").gave(0, "1 delayed run"));
        QVERIFY(solocron("rerun remind --run " + id).gave(2, "still queued"));

        Invocation waiting(cluster_->url(),
                           {"trigger", "remind", "--in", "1h", "--key", "awaited", "--wait"});
        await("the run to cancel", [this] { return solocron("cancel remind --key awaited").status == 0; });
        QVERIFY(waiting.finish().gave(1, "cancelled"));
        QVERIFY(solocron("cancel remind --key order-7").gave(0, "dropped 1"));
        QVERIFY(solocron("cancel remind --key order-7").gave(2, "order-7"));
        QCOMPARE(solocron("runs remind --json").item("id", id)["outcome"].toString(), "cancelled");
    }

    void aWaitFollowsADelayedFiringIntoItsParts() {
        const QJsonArray parts = solocron("trigger split --in 1s --wait --json").json();
        QCOMPARE(parts.size(), 2);
        for (const Run& run : cluster_->records("split")) {
            QVERIFY(run.outcome == Outcome::Succeeded && run.startedAt >= run.scheduledAt);
        }
    }

    void aDelayedRunOutlivesEveryNodeAndThenAWipe() {
        QVERIFY(solocron("trigger remind --in 1h --key kept").gave(0, "it is due at"));
        cluster_->stopNodes();
        QVERIFY(solocron("trigger remind --in 100ms --key meanwhile").gave(0));
        cluster_->startNode("c");
        const Run run = cluster_->awaitRecords("remind", Outcome::Succeeded).at(0);
        QCOMPARE(cluster_->output(run.id), "meanwhile\n");

        cluster_->awaitHeartbeats({"c"}, 2500ms);
        cluster_->redis().call({"FLUSHALL"});
        EVENTUALLY(cluster_->node("c").log().contains("put back queued runs"));
        QCOMPARE(solocron("runs remind --json").json().size(), 1);
        QVERIFY(solocron("cancel remind --key kept").gave(0, "dropped 1"));
    }
};

SOLOCRON_TEST(OnDemandTest)

} // namespace solocron::test

#include "on_demand_test.moc"
