#include "core/redis/calls.h"
#include "support/servers/sentinel_group.h"

namespace solocron::redis {

class SentinelTest : public QObject {
    Q_OBJECT

    static constexpr Duration never = 10min;

private Q_SLOTS:
    void aDeposedPrimaryIsLeftWhileItStillTakesWrites() {
        test::SentinelGroup group({.sentinels = 1, .downAfter = never});
        Client client(group.settings());
        ask(client, {"PING"});
        RedisServer& old = group.primary();
        // Sentinel can neither demote it nor close its connections.
        old.call({"ACL", "SETUSER", "default", "-slaveof", "-replicaof", "-client"});
        group.failover();
        const QString heir = group.primary().info("run_id");
        EVENTUALLY(insist(client, {"INFO", "server"}).text().contains(heir));
        QCOMPARE(old.info("role"), "master");
    }

    void aPrimaryThatDiesIsReplaced() {
        test::SentinelGroup group({.sentinels = 1, .downAfter = 1s});
        Client client(group.settings());
        const Script write("return redis.call('SET', KEYS[1], 'kept')");
        QCOMPARE(blockOn(client.evalAndWait(&write, "key", {}, 1, 20s)).replicas, 1);
        EVENTUALLY(group.sentinels()[0]->info("master0").contains("slaves=1"));
        group.primary().kill();
        QCOMPARE(insist(client, {"GETSET", "key", "new"}).text(), "kept");
    }

    void sentinelsThatAreAwayAreNotNeeded() {
        const test::SentinelGroup group({.replicas = 0, .downAfter = never});
        group.sentinels()[0]->freeze();
        group.sentinels()[1]->kill();
        Client client(group.settings());
        QCOMPARE(insist(client, {"PING"}).text(), "PONG");
        group.sentinels()[2]->freeze();
        for (const QDeadlineTimer end(600ms); !end.hasExpired(); QTest::qWait(50)) {
            QCOMPARE(ask(client, {"PING"}).text(), "PONG");
        }
    }

    void mistakesAreNamed() {
        test::SentinelGroup group(
            {.replicas = 0, .sentinels = 1, .downAfter = never, .sentinelPassword = "watch"});
        Settings settings = group.settings();
        VERIFY_MATCH(pingOutcome({.url = settings.url}), "^Denied: .*--sentinel-password-file");
        VERIFY_MATCH(pingOutcome(group.sentinels()[0]->settings()), "is a Sentinel; use");
        group.primary().call({"REPLICAOF", "127.0.0.1", QByteArray::number(group.primary().port())});
        VERIFY_MATCH(pingOutcome(settings), "^Unreachable: .*but it is a replica");
        settings.url += "x";
        VERIFY_MATCH(pingOutcome(settings), "^Unreachable: .*no service named mainx");
    }
};

SOLOCRON_TEST(SentinelTest)

} // namespace solocron::redis

#include "sentinel_test.moc"
