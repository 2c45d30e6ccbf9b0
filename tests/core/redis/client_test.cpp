#include "core/redis/calls.h"
#include "redis/info.h"

#include <QThread>

namespace solocron::redis {

class ClientTest : public QObject {
    Q_OBJECT

    RedisServer server_;

    static Task<> callThen(Client* client, Command first, std::function<void()> action) {
        try {
            co_await client->call(first);
        } catch (const Error&) {
            action();
            co_return;
        }
        action();
    }

private Q_SLOTS:
    void init() { server_.call({"FLUSHALL"}); }

    void valuesOfEveryKindArriveWhole() {
        Client client(server_.settings());
        const QByteArray binary = QByteArray("\0\r\n\xff", 4).repeated(1'000'000);
        QCOMPARE(ask(client, {"RPUSH", "list", binary, {}}).number(), 2);
        const Reply list = ask(client, {"LRANGE", "list", "0", "-1"});
        QVERIFY(list[0].bytes == binary);
        QCOMPARE(list[1].type, Reply::Type::String);
        QVERIFY(ask(client, {"GET", "missing"}).isNil());
        const Script nested("return {1, {'a', {}, {false, #ARGV}}, 'z'}");
        const Reply reply = blockOn(client.eval(&nested, "key", QByteArrayList(5000, "x")));
        QCOMPARE(reply[1][2][1].number(), 5000);
        QCOMPARE(reply[2].text(), "z");
    }

    void aLongPipelineIsAnsweredInOrder() {
        Client client(server_.settings());
        std::vector<Task<Reply>> calls;
        std::generate_n(std::back_inserter(calls), 100'000,
                        [&] { return client.call(command({"INCR", "n"})); });
        QCOMPARE(blockOn(std::move(calls.back())).number(), 100'000);
        QCOMPARE(blockOn(std::move(calls[41])).number(), 42);
    }

    void theCallsOfOneTurnLeaveInOneWrite() {
        Client client(server_.settings());
        ask(client, {"PING"});
        Task<Reply> before = client.call(command({"INFO", "stats"}));
        QThread::msleep(20);
        const Reply after = ask(client, {"INFO", "stats"});
        QCOMPARE(parseInfo(after)["total_reads_processed"].toInt(),
                 parseInfo(blockOn(std::move(before)))["total_reads_processed"].toInt());
    }

    void eachDatabaseIsItsOwn() {
        Client client(server_.settings().withDatabase(2));
        ask(client, {"SET", "key", "two"});
        QCOMPARE(server_.call({"GET", "key"}, 2).text(), "two");
        VERIFY_MATCH(pingOutcome(server_.settings().withDatabase(99)), "^Rejected: cannot use database 99");
    }

    void closeFailsPendingAndLaterCalls() {
        Client client(server_.settings());
        ask(client, {"PING"});
        Task<Reply> pending = client.call(command({"BLPOP", "never", "0"}));
        client.close();
        QVERIFY(pending.isReady());
        VERIFY_MATCH(outcome(std::move(pending)), "^Closed");
        VERIFY_MATCH(outcome(client.call(command({"PING"}))), "^Closed");
    }

    void aResumedCoroutineMayDestroyTheClient_data() {
        QTest::addColumn<QString>("url");
        QTest::addColumn<QByteArrayList>("first");
        QTest::newRow("reply") << server_.url() << QByteArrayList{"PING"};
        QTest::newRow("deadline") << server_.url() << QByteArrayList{"BLPOP", "never", "0"};
        QTest::newRow("no server") << socketUrl(server_.path("none")) << QByteArrayList{"PING"};
    }

    void aResumedCoroutineMayDestroyTheClient() {
        QFETCH(QString, url);
        QFETCH(QByteArrayList, first);
        auto client = std::make_unique<Client>(Settings{.url = url});
        Task<> destroyer = callThen(client.get(), command(first, 200ms), [&] { client.reset(); });
        Task<Reply> second = client->call(command({"PING"}));
        blockOn(std::move(destroyer));
        VERIFY_MATCH(outcome(std::move(second)), "^Closed");
    }

    void aCoroutineThatCloseResumesMayDestroyTheClient() {
        auto client = std::make_unique<Client>(server_.settings());
        const Task<> destroyer = callThen(client.get(), command({"PING"}), [&] { client.reset(); });
        Task<Reply> second = client->call(command({"PING"}));
        client->close();
        QVERIFY(!client);
        VERIFY_MATCH(outcome(std::move(second)), "^Closed");
    }

    void aResumedCoroutineMayWaitForAnotherCall() {
        Client client(server_.settings());
        QString inner;
        blockOn(callThen(&client, command({"PING"}), [&] { inner = ask(client, {"ECHO", "inner"}).text(); }));
        QCOMPARE(inner, "inner");
    }

    void ourOwnStallIsNotADeadLink() {
        Client client(server_.settings());
        ask(client, {"PING"});
        for (const bool sent : {false, true}) {
            Task<Reply> call = client.call(command({"BLPOP", "never", "0.01"}, 200ms));
            if (sent) {
                QCoreApplication::sendPostedEvents();
            }
            QThread::msleep(500);
            QCOMPARE(outcome(std::move(call)), "no failure");
        }
    }

    void aPipelineThatKeepsGettingRepliesOutlastsItsDeadline() {
        Client client(server_.settings());
        std::vector<Task<Reply>> calls;
        std::generate_n(std::back_inserter(calls), 15,
                        [&] { return client.call(command({"BLPOP", "never", "0.1"}, 1s)); });
        QCOMPARE(outcome(std::move(calls.back())), "no failure");
    }

    void itComesBackAfterARestart() {
        Client client(server_.settings());
        ask(client, {"SET", "key", "kept"});
        server_.stop();
        VERIFY_MATCH(outcome(client.call(command({"PING"}))), "^Unreachable");
        server_.start();
        QCOMPARE(insist(client, {"GET", "key"}).text(), "kept");
    }

    void retryingAtOnceDoesNotSpin() {
        Client client({.url = socketUrl(server_.path("none"))});
        int failures = 0;
        for (const QDeadlineTimer end(500ms); !end.hasExpired(); ++failures) {
            VERIFY_MATCH(outcome(client.call(command({"PING"}))), "^Unreachable: .*no such socket");
        }
        QVERIFY(failures <= 8);
    }

    void noTlsLibraryIsLoadedWithoutTls() {
        const RedisServer tcp({.tcp = true});
        tcp.settings().validate();
        QCOMPARE(pingOutcome(tcp.settings()), "no failure");
        QFile maps("/proc/self/maps");
        QVERIFY(maps.open(QIODevice::ReadOnly));
        QVERIFY(!maps.readAll().contains("libssl"));
    }
};

SOLOCRON_TEST(ClientTest)

} // namespace solocron::redis

#include "client_test.moc"
