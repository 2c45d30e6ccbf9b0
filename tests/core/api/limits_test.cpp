#include "core/api/api_server.h"

#include <list>

namespace solocron::test {

class LimitsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Cluster> cluster_;
    const QByteArray postHead_ = "POST /v1/jobs/endless/resume HTTP/1.1\r\nHost: test\r\nConnection: "
                                 "close\r\nAuthorization: Bearer t0-secret\r\n";

    static QString fiveTokens() {
        QString tokens;
        for (int number = 0; number < 5; ++number) {
            tokens += tokenEntry(QString("t%1").arg(number), "operator");
        }
        return tokens;
    }

    static QByteArray chunked(const QByteArray& body) {
        return "Transfer-Encoding: chunked\r\n\r\n" + QByteArray::number(body.size(), 16) + "\r\n" + body +
               "\r\n0\r\n\r\n";
    }

private Q_SLOTS:
    void initTestCase() {
        cluster_ = std::make_unique<Cluster>(R"(jobs.endless = { command = "sleep 600" })");
        cluster_->startNode("alpha");
    }

    void cleanupTestCase() { cluster_.reset(); }

    void whatIsTooLargeIsRefusedUnread() {
        const ApiServer api(cluster_->url(), fiveTokens());
        const auto send = [&](const QByteArray& rest) {
            return RawClient(api.port(), postHead_ + rest).answer();
        };
        const QByteArray largest = "{}" + QByteArray(256 * 1024 - 2, ' ');
        QCOMPARE(api.ask("t0", "POST /v1/jobs/endless/resume", largest).status, 200);
        QCOMPARE(send(chunked(largest)).status, 200);
        QVERIFY(send(chunked(largest + ' ')).refuses(413, {}, "256KiB"));
        QVERIFY(send("Content-Length: 262145\r\n\r\n").refuses(413));
        QVERIFY(send("Content-Length: 99999999999999\r\n\r\n").refuses(413));
        QVERIFY(send("Cookie: " + QByteArray(17'000, 'x') + "\r\n\r\n").refuses(431, {}, "16KiB"));
        QVERIFY(RawClient(api.port(), "POST / HTTP/1.1\r\nHost: test\r\nContent-Length: 9\r\n\r\n")
                    .answer()
                    .refuses(401, "Authorization"));
    }

    void aConnectionTakesSeveralRequests() {
        const ApiServer api(cluster_->url(), fiveTokens());
        const QByteArray last = ApiServer::request("t0", "GET /v1/jobs/endless");
        const QByteArray first = QByteArray(last).replace("close", "keep-alive");
        const QByteArray stranger = ApiServer::request({}, "GET /v1/jobs/endless");
        const Answer all = RawClient(api.port(), first + first + stranger).answer();
        QCOMPARE(all.body.count(R"("name":"endless")"), 2);
        QVERIFY(all.body.contains("HTTP/1.1 401"));
    }

    void aTrickleDoesNotOutlastTheTimeLimit() {
        const ApiServer api(cluster_->url(), fiveTokens());
        RawClient silent(api.port(), {});
        RawClient slowHead(api.port(), postHead_ + "Cookie: ");
        RawClient slowBody(api.port(), postHead_ + "Content-Length: 100000\r\n\r\n");
        await("the time limit", [&] {
            if (!slowBody.hasAnswer()) {
                slowBody.send(" ");
            }
            return slowHead.hasAnswer();
        });
        QVERIFY(slowHead.answer().refuses(408, {}, "10s"));
        QVERIFY(slowBody.answer().refuses(408));
        QCOMPARE(silent.answer().status, 0);
    }

    void strangersCannotUseUpTheConnections() {
        const ApiServer api(cluster_->url(), fiveTokens());
        RawClient oldest(api.port(), "GET /v1/jobs HTTP/1.1\r\n");
        QCOMPARE(api.ask("t0", "GET /v1/jobs").status, 200);
        std::list<RawClient> crowd;
        for (int count = 0; count < 700; ++count) {
            crowd.emplace_back(api.port(), QByteArray());
        }
        QCOMPARE(api.ask("t0", "GET /v1/jobs").status, 200);
        QVERIFY(oldest.answer().refuses(503, {}, "512 connections"));
    }

    void oneTokenCannotUseUpTheRequests() {
        const ApiServer api(cluster_->url(), fiveTokens());
        const QString wait = "GET /v1/runs/" + api.trigger("t0", "endless") + "/outcome?wait=25";
        const QString document = "GET /v1/openapi.json";
        std::list<RawClient> waiting;
        for (const char* token : {"t0", "t1", "t2", "t3"}) {
            QCOMPARE(api.ask(token, document).status, 200);
            for (int count = 0; count < 64; ++count) {
                waiting.emplace_back(api.port(), ApiServer::request(token, wait));
            }
            EVENTUALLY(api.ask(token, document).status == 429);
        }
        QCOMPARE(api.ask("t0", document).header("Retry-After"), "1");
        QVERIFY(api.ask("t4", document).refuses(503, {}, "256 requests"));
        blockOn(cluster_->operations().cancel("endless", {}));
        for (RawClient& client : waiting) {
            QCOMPARE(client.answer().status, 200);
        }
        QCOMPARE(api.ask("t0", document).status, 200);
    }
};

SOLOCRON_TEST(LimitsTest)

} // namespace solocron::test

#include "limits_test.moc"
