#include "app/cli/terminal.h"
#include "support/servers/redis_cluster.h"

namespace solocron::test {

class LocksTest : public QObject {
    Q_OBJECT

    const QByteArray uuid_ = "0f8fad5b-d9cb-469f-a165-70867728950e";

private Q_SLOTS:
    void otherProgramsKeysShowWithNoSolocronData() {
        const RedisServer redis;
        const Terminal solocron{redis.url()};
        redis.call({"SET", "task:plain", "a\x1b[2J"}, 2);
        redis.call({"SET", "task:old", "ADDED:2027-01-15T09:00:00.123Z@web-1", "EX", "900"}, 2);
        redis.call({"SET", "task:new", "ADDED:2027-01-15T09:00:00Z@web-2:" + uuid_}, 2);
        redis.call({"HSET", "task:redisson", uuid_ + ":17", "1"}, 2);
        redis.call({"HSET", "task:profile", "name", "Ada"}, 2);
        redis.call({"RPUSH", "task:list", "x"}, 2);
        QCOMPARE(solocron("locks --json --match task:*").json(), QJsonArray());

        const Result locks = solocron("locks --json --match task:* --db 2");
        QCOMPARE(locks.json().size(), 4);
        QVERIFY(locks.item("kind", "plain")["ttl_ms"].isNull());
        QCOMPARE(locks.item("holder", "web-1")["kind"], "shedlock");
        QVERIFY(locks.item("holder", "web-1")["ttl_ms"].toInt() > 800'000);
        QCOMPARE(locks.item("key", "task:new")["holder"], "web-2");
        QCOMPARE(locks.item("kind", "redisson")["value"], QString(uuid_ + ":17"));
        QVERIFY(solocron("locks --match task:* --db 2").gave(0, "a\\x1b[2J"));
        QVERIFY(redis.info("cmdstat_keys").isEmpty());
    }

    void unlockFreesOnlyTheValueThatWasShown() {
        const RedisServer redis;
        const Terminal solocron{redis.url()};
        redis.call({"SET", "plain", "1"}, 2);
        redis.call({"HSET", "redisson", uuid_ + ":17", "2"}, 2);
        redis.call({"HSET", "shared", "mode", "read", uuid_ + ":17", "1"}, 2);
        redis.call({"HSET", "profile", "name", "Ada"}, 2);
        QVERIFY(solocron("unlock plain --db 2 --if-value 1").gave(1, "--force"));
        QVERIFY(solocron("unlock plain --db 2 --if-value 2 --force").gave(1, "another value"));
        QVERIFY(solocron("unlock plain --if-value 1 --force").gave(1, "does not exist"));
        QVERIFY(solocron("unlock profile --db 2 --if-value name --force").gave(1, "is not a lock"));
        QVERIFY(
            solocron("unlock redisson --db 2 --force --if-value " + uuid_ + ":18").gave(1, "another value"));
        QVERIFY(solocron("unlock shared --db 2 --force --if-value " + uuid_ + ":17").gave(1, "read-write"));
        QCOMPARE(redis.call({"DBSIZE"}, 2).number(), 4);

        QVERIFY(solocron("unlock plain --db 2 --if-value 1 --force").gave(0));
        QVERIFY(solocron("unlock redisson --db 2 --force --if-value " + uuid_ + ":17").gave(0));
        QCOMPARE(redis.call({"DBSIZE"}, 2).number(), 2);
        QCOMPARE(redis.call({"DBSIZE"}).number(), 0);
    }

    void aJobsNamedLockShowsWhoeverHoldsIt() {
        Cluster cluster(
            R"(jobs.report = { command = "true", lock = { key = "task", db = 2, hold = "1h" } })");
        cluster.startNode("alpha");
        const Terminal solocron{cluster.url()};
        QVERIFY(solocron("trigger report --wait").gave(0));
        const QJsonObject lock = solocron("locks --json").item("key", "task");
        QCOMPARE(lock["kind"], "lock");
        QCOMPARE(lock["holder"], "alpha");
        QVERIFY(solocron("unlock task --db 2 --if-value " + lock["value"].toString()).gave(0));
        QCOMPARE(solocron("events --json").item("action", "unlock")["target"], "task");

        cluster.redis().call({"SET", "task", "java"}, 2);
        QCOMPARE(solocron("locks --json").item("kind", "plain")["job"], "report");
        QVERIFY(solocron("why report").gave(0, "held by another program with no expiry"));
    }

    void aClusterIsScannedOnEveryPrimary() {
        RedisCluster servers({.replicated = false});
        Cluster cluster(R"(jobs.report = { command = "echo fine" })", &servers);
        cluster.startNode("alpha");
        for (int number = 0; number < 20; ++number) {
            const QByteArray key = "task:" + QByteArray::number(number);
            servers.primary(key).call({"SET", key, "1"});
        }
        const Terminal solocron{cluster.url()};
        QVERIFY(solocron("unlock task:7 --if-value 1 --force").gave(0));
        QCOMPARE(solocron("locks --json --match task:*").json().size(), 19);
        QVERIFY(solocron("trigger report --wait").gave(0, "fine"));
        QVERIFY(solocron("doctor").gave(0, "cluster"));
    }
};

SOLOCRON_TEST(LocksTest)

} // namespace solocron::test

#include "locks_test.moc"
