#include "core/node/scenes.h"
#include "support/http/http_server.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QStandardPaths>

namespace solocron::test {

class TellingTest : public QObject {
    Q_OBJECT

    static QJsonObject bodyOf(const HttpServer::Request& request) {
        return QJsonDocument::fromJson(request.body).object();
    }

    static QStringList events(const HttpServer& hook) {
        QStringList all;
        for (const HttpServer::Request& request : hook.requests()) {
            all.append(bodyOf(request)["event"].toString());
        }
        return all;
    }

    static NodeSetup knowing(const HttpServer& hook) {
        return {.environment = {{"HOOK", hook.url("/s3cret")}}};
    }

    /// The whole response.
    static QByteArray get(const NodeProcess& node, const QByteArray& path) {
        QTcpSocket socket;
        socket.connectToHost("127.0.0.1",
                             QRegularExpression(R"(port=(\d+))").match(node.log()).captured(1).toUShort());
        socket.write("GET " + path + " HTTP/1.1\r\nHost: test\r\n\r\n");
        socket.waitForDisconnected(patienceMs);
        return socket.readAll();
    }

private Q_SLOTS:
    void aBrokenJobIsNotifiedOnceByOneNodeAndAgainWhenItRecovers() {
        HttpServer hook;
        Cluster cluster(
            job("tick", "schedule = '@every 200ms'\nnotify = { url = '${HOOK}' }", "[ -e $DIR/good ]"));
        cluster.startNodes(3, knowing(hook));
        EVENTUALLY(!hook.requests().isEmpty());
        cluster.awaitRecords("tick", Outcome::Failed, 8);
        cluster.write("good", "");
        EVENTUALLY(events(hook).contains("recovered"));
        QCOMPARE(events(hook).count("failed"), 1);
        const QJsonObject body = bodyOf(hook.requests().at(events(hook).indexOf("failed")));
        QCOMPARE(body["run"]["exit_code"], 1);
        QVERIFY(body["text"].toString().contains(
            QRegularExpression("^Solocron: tick failed on .*exit status 1$")));
    }

    void aRefusedNotificationIsRetriedAndOnlyTheLastAttemptNotifies() {
        HttpServer hook;
        hook.respond([&](const HttpServer::Request&) {
            return HttpServer::Reply::status(hook.requests().size() < 2 ? 503 : 200);
        });
        Cluster cluster(
            job("work", "retries = 1\nretry_delay = '10ms'\nnotify = { url = '${HOOK}' }", "false"));
        NodeProcess& node = cluster.startNode("a", knowing(hook));
        cluster.trigger("work");
        EVENTUALLY(hook.requests().size() >= 2);
        QCOMPARE(hook.requests()[0].body, hook.requests()[1].body);
        QCOMPARE(bodyOf(hook.requests()[0]).value("run")["attempt"], 2);
        QVERIFY(!node.log().contains("s3cret"));
    }

    void aSilentWebhookDelaysNoFiring() {
        HttpServer hook;
        hook.respond(HttpServer::Reply::silence());
        Cluster cluster(job("tick",
                            "schedule = '@every 200ms'\nnotify = { url = '${HOOK}' }\nping = '${HOOK}'",
                            noteStart + "; false"));
        NodeProcess& node = cluster.startNode("a", knowing(hook));
        EVENTUALLY(!events(hook).join("").isEmpty());
        awaitMoreStarts(cluster, {"tick"}, 5);
        QVERIFY(!node.log().contains("cannot notify"));
    }

    void aJobWithNoSuccessBecomesOverdueWhateverTheCause() {
        HttpServer hook;
        Cluster cluster(job("idle", "overdue_after = '1s'\nnotify = { url = '${HOOK}' }"));
        cluster.startNodes(2, knowing(hook));
        EVENTUALLY(events(hook) == QStringList{"overdue"});
        cluster.trigger("idle");
        EVENTUALLY(events(hook).mid(0, 3) == QStringList{"overdue", "recovered", "overdue"});
    }

    void anHttpJobRunsAndNoSecretReachesRedis() {
        HttpServer service;
        service.respond(HttpServer::Reply::status(200, "done"));
        Cluster cluster("[jobs.call]\nhttp = { url = '" + service.url("/s3cret") +
                        "', headers = { Authorization = 's3cret' }, body = 's3cret' }\n" +
                        job("work", "env = { KEY = 's3cret' }\nstdin = 's3cret'\nping = '" +
                                        service.url("/s3cret") + "'"));
        cluster.redis().call({"CONFIG", "SET", "rdbcompression", "no"});
        cluster.startNode("a");
        cluster.trigger("call");
        QCOMPARE(cluster.output(cluster.awaitRecords("call", Outcome::Succeeded).front().id), "done");
        QCOMPARE(service.requests().size(), 1);
        const redis::Reply keys = cluster.redis().call({"KEYS", "*"});
        for (const redis::Reply& key : keys.items) {
            QVERIFY2(!cluster.redis().call({"DUMP", key.bytes}).bytes.contains("s3cret"),
                     key.bytes.constData());
        }
    }

    void probesAndMetrics() {
        Cluster cluster(job("\"报表\"", "schedule = '@every 200ms'"));
        NodeProcess& node = cluster.startNode("a", {.arguments = {"--listen", "127.0.0.1:0"}});
        cluster.awaitRecords("报表", Outcome::Succeeded);
        QVERIFY(get(node, "/readyz").startsWith("HTTP/1.1 200"));
        QVERIFY(get(node, "/other").startsWith("HTTP/1.1 404"));
        cluster.redis().kill();
        EVENTUALLY(get(node, "/readyz").startsWith("HTTP/1.1 503"));
        QVERIFY(get(node, "/healthz").startsWith("HTTP/1.1 200"));

        const QByteArray response = get(node, "/metrics");
        QVERIFY(response.contains(R"(solocron_runs_total{job_name="报表",outcome="succeeded"})"));
        QVERIFY(!response.contains("\nsolocron_redis_errors_total 0"));
        if (QStandardPaths::findExecutable("promtool").isEmpty()) {
            QSKIP("promtool is not installed");
        }
        QProcess promtool;
        promtool.start("promtool", {"check", "metrics"});
        promtool.write(response.mid(response.indexOf("\r\n\r\n") + 4));
        promtool.closeWriteChannel();
        promtool.waitForFinished();
        QVERIFY2(promtool.exitCode() == 0, promtool.readAllStandardError().constData());
    }

    void logsCanBeJson() {
        Cluster cluster(job("work", "", "exit 4"));
        NodeProcess& node = cluster.startNode("a", {.arguments = {"--log-format", "json"}});
        cluster.trigger("work");
        cluster.awaitRecords("work", Outcome::Failed);
        node.stop();
        QStringList outcomes;
        for (const QString& line : node.log().split('\n', Qt::SkipEmptyParts)) {
            const QJsonObject event = QJsonDocument::fromJson(line.toUtf8()).object();
            QVERIFY2(event.contains("time"), qPrintable(line));
            outcomes.append(event["outcome"].toString());
        }
        QVERIFY(outcomes.contains("failed"));
    }
};

SOLOCRON_TEST(TellingTest)

} // namespace solocron::test

#include "telling_test.moc"
