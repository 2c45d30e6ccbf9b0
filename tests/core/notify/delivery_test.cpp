#include "app/cli/terminal.h"
#include "core/notify/hooks.h"

#include <QElapsedTimer>

namespace solocron::test {

class DeliveryTest : public QObject {
    Q_OBJECT

    static QString notifying(const QString& path) { return "notify = { url = '${HOOK}" + path + "' }"; }

private Q_SLOTS:
    void eachTargetGetsItsOwnEventsHeadersAndBody() {
        HttpServer hook;
        Cluster cluster(job("work", R"(notify = [
            { url = '${HOOK}/all', tail = 2 },
            { url = '${HOOK}/never', on = ['lost', 'recovered'] },
            { url = '${HOOK}/own?at=${SOLOCRON_SCHEDULED_AT}', on = 'failed', headers.X-Out = '${SOLOCRON_OUTPUT}', body = { a = ['${SOLOCRON_EVENT}', 7], b = '${SOLOCRON_OUTPUT}' } }])",
                            R"(printf 'one\n\033[31m"two"\033[0m\r\n${HOOK} <!here>\n'; [ -e $DIR/good ])"));
        cluster.startNode("a", withHook(hook));
        const Run run = cluster.trigger("work");
        EVENTUALLY(hook.requests().size() == 2);
        for (const HttpServer::Request& request : hook.requests()) {
            const QJsonObject body = jsonOf(request);
            if (request.target == "/all") {
                QCOMPARE(body["output"], "\"two\"\n${HOOK} <!here>");
                QVERIFY(body["text"].toString().endsWith("```\n\"two\"\n${HOOK} &lt;!here&gt;\n```"));
            } else {
                QCOMPARE(request.target,
                         "/own?at=" + formatScheduled(run.scheduledAt).toUtf8().toPercentEncoding());
                QCOMPARE(request.headers["x-out"], "one \"two\" ${HOOK} <!here>");
                QCOMPARE(request.body,
                         QByteArray("{\"a\":[\"failed\",7],\"b\":\"one\\n\\\"two\\\"\\n${HOOK} <!here>\"}"));
            }
        }
        cluster.write("good", "");
        cluster.trigger("work");
        EVENTUALLY(alertsAt(hook, "/all") == "work failed, work recovered");
        cluster.node("a").stop();
        QCOMPARE(hook.requests().size(), 3);
    }

    void aFinalStatusEndsTheTriesAndShowsUntilThatTargetGetsAnAlert() {
        HttpServer hook;
        hook.respond(HttpServer::Reply::status(404));
        Cluster cluster(job("one", notifying("/s3cret"), "false") +
                        job("two", notifying("/s3cret"), "false"));
        NodeProcess& node = cluster.startNode("a", withHook(hook));
        cluster.trigger("one");
        EVENTUALLY(undeliveredIn(cluster).size() == 1);
        const store::UndeliveredAlert shown = undeliveredIn(cluster).at(0);
        QCOMPARE(QStringList({shown.job, shown.target, shown.event, shown.error}).join('|'),
                 "one|notify|failed|HTTP status 404");
        QVERIFY(shown.haveTriesEnded);
        QCOMPARE(cluster.redis().call({"EXISTS", cluster.store().keys().alerts()}).number(), 0);

        const Terminal terminal{cluster.url()};
        for (const char* command : {"status", "why one", "doctor"}) {
            const Result result = terminal(command);
            QVERIFY2(result.out.simplified().contains("HTTP status 404"), qPrintable(result.out));
        }

        hook.respond(HttpServer::Reply::status(200));
        cluster.trigger("two");
        EVENTUALLY(undeliveredIn(cluster).empty());
        QCOMPARE(alertsAt(hook, "/s3cret"), "one failed, two failed");
        QVERIFY(!node.log().contains("s3cret"));
    }

    void retryAfterIsObeyedForEveryJobWithThatTarget() {
        HttpServer hook;
        QElapsedTimer clock;
        QList<qint64> later;
        hook.respond([&](const HttpServer::Request&) {
            if (clock.isValid()) {
                later += clock.elapsed();
                return HttpServer::Reply::status(200);
            }
            clock.start();
            return HttpServer::Reply::status(429, {}, "Retry-After: 4\r\n");
        });
        Cluster cluster(job("one", notifying("/"), "false") + job("two", notifying("/"), "false"));
        cluster.startNode("a", withHook(hook));
        cluster.trigger("one");
        EVENTUALLY(!undeliveredIn(cluster).empty() || !later.isEmpty());
        cluster.trigger("two");
        EVENTUALLY(later.size() == 2 && undeliveredIn(cluster).empty());
        QVERIFY2(later.first() >= 3990, QByteArray::number(later.first()));
    }

    void aHundredJobsWithASilentTargetDelayNoOtherTarget() {
        HttpServer hook;
        hook.respond([](const HttpServer::Request& request) {
            return request.target == "/silent" ? HttpServer::Reply::silence()
                                               : HttpServer::Reply::status(200);
        });
        QString jobs =
            job("both", "notify = [{ url = '${HOOK}/silent' }, { url = '${HOOK}/well' }]", "false");
        for (int number = 0; number < 100; ++number) {
            jobs += QString("[jobs.j%1]\noverdue_after = '1ms'\ncommand = 'true'\n").arg(number) +
                    notifying("/silent") + '\n';
        }
        Cluster cluster(jobs);
        NodeProcess& node = cluster.startNode("a", withHook(hook));
        EVENTUALLY(hook.requests().size() == 4);
        cluster.trigger("both");
        EVENTUALLY(alertsAt(hook, "/well") == "both failed");
        // It came while the first tries were still waiting for their answers.
        QCOMPARE(hook.requests().size(), 5);
        QVERIFY(!node.log().contains("cannot notify"));
    }

    void sendTestTriesEachTargetOnceAndSendsNothingIfOneIsBad() {
        HttpServer hook;
        hook.respond([](const HttpServer::Request& request) {
            return HttpServer::Reply::status(request.target == "/s3cret" ? 403 : 204);
        });
        Cluster cluster("");
        const auto sendTest = [&](const QString& jobs, const QString& printed = {}) {
            cluster.write("jobs.toml", QString(jobs).replace("${HOOK}", hook.url("")));
            Invocation check({}, {"check", cluster.path("jobs.toml"), "--send-test"});
            // The server answers only while the event loop runs.
            check.awaitOutput(printed);
            return check.finish();
        };
        const QString good =
            "[cluster]\n" + notifying("/ops") + '\n' + job("a", notifying("/a")) + job("b", notifying("/a"));
        QVERIFY(sendTest(good + job("c", "notify.url = '${UNSET}'")).gave(2, "UNSET is not set"));
        QVERIFY(sendTest(job("c", "")).gave(2, "nothing to try"));
        QVERIFY(hook.requests().isEmpty());
        QVERIFY(sendTest(good, "RESULT").gave(0, "ok: 2 targets"));
        QCOMPARE(hook.requests().size(), 2);
        QCOMPARE(jsonOf(hook.requests().first()).value("event"), "test");
        const Result refused = sendTest(good + job("c", notifying("/s3cret")), "RESULT");
        QVERIFY(refused.gave(1, "HTTP status 403") && !(refused.out + refused.err).contains("s3cret"));
    }

    void aRequestGetsTheFactsOfItsRun() {
        HttpServer hook;
        Cluster cluster(R"([jobs.call]
            params.who.default = 'a&b/"c"'
            http.url = '${HOOK}/${SOLOCRON_PARAM_WHO}?at=${SOLOCRON_SCHEDULED_AT}'
            http.body = '{"who": "${SOLOCRON_PARAM_WHO}", "try": ${SOLOCRON_ATTEMPT}}')");
        cluster.startNode("a", withHook(hook));
        const Run run = cluster.trigger("call");
        cluster.awaitRecords("call", Outcome::Succeeded);
        const HttpServer::Request& request = hook.requests().at(0);
        QCOMPARE(request.target,
                 "/a%26b%2F%22c%22?at=" + formatScheduled(run.scheduledAt).toUtf8().toPercentEncoding());
        QCOMPARE(jsonOf(request), QJsonObject({{"who", "a&b/\"c\""}, {"try", 1}}));
        QCOMPARE(request.headers["content-type"], "application/json");
    }
};

SOLOCRON_TEST(DeliveryTest)

} // namespace solocron::test

#include "delivery_test.moc"
