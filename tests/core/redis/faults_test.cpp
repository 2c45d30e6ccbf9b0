#include "core/redis/calls.h"
#include "support/servers/fault_proxy.h"

namespace solocron::redis {

class FaultsTest : public QObject {
    Q_OBJECT

    RedisServer server_{{.tcp = true}};
    const Script write_{"local value = 1\nreturn redis.call('SET', KEYS[1], value)"};

    static QString outcomeWithPeerThatSays(const QByteArray& answer) {
        const test::Listener peer([&](QTcpSocket* client) {
            connect(client, &QTcpSocket::readyRead, [=] { client->write(answer); });
        });
        return pingOutcome({.url = "redis://:hunter2@127.0.0.1:" + QString::number(peer.port())});
    }

private Q_SLOTS:
    void aHalfOpenLinkFailsAllItsCallsAndRecovers() {
        test::FaultProxy proxy(server_.port());
        Client client(proxy.settings());
        ask(client, {"PING"});
        proxy.blackHole();
        Task<Reply> patient = client.call(command({"PING"}, 1h));
        VERIFY_MATCH(outcome(client.call(command({"PING"}, 100ms))),
                     "^Unreachable: .*did not answer within 0.1 s");
        VERIFY_MATCH(outcome(std::move(patient)), "^Unreachable");
        VERIFY_MATCH(outcome(client.call(command({"PING"}, 100ms))), "^Unreachable");
        proxy.restore();
        QCOMPARE(insist(client, {"PING"}).text(), "PONG");
    }

    void aCommandWhoseReplyIsLostIsNotResent() {
        test::FaultProxy proxy(server_.port());
        Client client(proxy.settings());
        ask(client, {"PING"});
        proxy.dropReplyTo("once", true);
        VERIFY_MATCH(outcome(client.call(command({"INCR", "once"}))),
                     "^Unreachable: .*closed the connection");
        QCOMPARE(insist(client, {"GET", "once"}).number(), 1);
        proxy.dropReplies();
        VERIFY_MATCH(outcome(client.call(command({"INCR", "once"}, 100ms))), "^Unreachable");
        EVENTUALLY(server_.call({"GET", "once"}).number() == 2);
    }

    void aCutOrSlowLinkIsSurvived() {
        test::FaultProxy proxy(server_.port());
        Client client(proxy.settings());
        ask(client, {"PING"});
        proxy.cut();
        VERIFY_MATCH(outcome(client.call(command({"PING"}))), "^Unreachable");
        proxy.restore();
        insist(client, {"PING"});
        proxy.setLatency(50ms);
        const BootTime start = BootClock::now();
        ask(client, {"PING"});
        QVERIFY(BootClock::now() - start >= 50ms);
    }

    void aDemotedPrimaryIsUnreachableAndItsConnectionDropped() {
        const RedisServer server({.tcp = true});
        Client client(server.settings());
        const qint64 id = ask(client, {"CLIENT", "ID"}).number();
        server.call({"REPLICAOF", "127.0.0.1", QByteArray::number(server.port())});
        VERIFY_MATCH(outcome(client.eval(&write_, "key", {})), "^Unreachable: .*READONLY");
        QVERIFY(ask(client, {"CLIENT", "ID"}).number() != id);
        VERIFY_MATCH(outcome(client.call(command({"SET", "key", "1"}))), "^Unreachable: .*READONLY");
        server.call({"CONFIG", "SET", "replica-serve-stale-data", "no"});
        VERIFY_MATCH(outcome(client.call(command({"GET", "key"}))), "^Unreachable: .*MASTERDOWN");
    }

    void aFullServerIsOutOfMemory() {
        const RedisServer full({.arguments = {"--maxmemory", "1"}});
        Client client(full.settings());
        VERIFY_MATCH(outcome(client.call(command({"SET", "key", "1"}))), "^OutOfMemory");
        VERIFY_MATCH(outcome(client.eval(&write_, "key", {})), "^OutOfMemory");
        QCOMPARE(ask(client, {"DEL", "key"}).number(), 0);
    }

    void aMissingPermissionNamesTheCommand() {
        Client unscripted({.url = server_.addUser("unscripted", "pw", "~* +@all -@scripting")});
        VERIFY_MATCH(outcome(unscripted.eval(&write_, "key", {})), "^Denied: .*permission for EVAL");
        Client reader({.url = server_.addUser("reader", "pw", "~* +@read +eval +evalsha")});
        VERIFY_MATCH(outcome(reader.eval(&write_, "key", {})), "^Denied: .*permission for SET in a script");
        VERIFY_MATCH(outcome(reader.call(command({"TIME"}))), "^Denied: .*permission for TIME");
    }

    void aScriptsOwnErrorArrivesIntact() {
        Client client(server_.settings());
        const Script refuse("return redis.error_reply('SOLOCRON ' .. ARGV[1])");
        QCOMPARE(outcome(client.eval(&refuse, "key", {"job READONLY is OOM"})),
                 "Rejected: SOLOCRON job READONLY is OOM");
        const Script broken("return redis.call('HGET')");
        VERIFY_MATCH(outcome(client.eval(&broken, "key", {})), "^Rejected");
    }

    void aPeerThatIsNotRedisGivesAMessage() {
        const QString notRedis = "^Unreachable: .*does not speak the Redis protocol";
        VERIFY_MATCH(outcomeWithPeerThatSays("HTTP/1.1 400 Bad Request\r\n\r\n"), notRedis);
        VERIFY_MATCH(outcomeWithPeerThatSays("+OK\r\n+OK\r\n"), "^Unreachable: .*nobody asked for");
        VERIFY_MATCH(outcomeWithPeerThatSays("*2000000000\r\n" + QByteArray(":1\r\n").repeated(20'000)),
                     "larger than the limit");
        VERIFY_MATCH(outcomeWithPeerThatSays("-ERR unknown command AUTH hunter2\r\n"),
                     "^Denied(?!.*hunter2)");
    }
};

SOLOCRON_TEST(FaultsTest)

} // namespace solocron::redis

#include "faults_test.moc"
