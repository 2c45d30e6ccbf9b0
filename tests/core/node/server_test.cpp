#include "core/node/scenes.h"

namespace solocron::test {

class ServerTest : public QObject {
    Q_OBJECT

    static redis::Reply setField(Cluster& cluster, const QByteArray& key, const char* field,
                                 const char* value) {
        return cluster.redis().call({"HSET", key, field, value});
    }

private Q_SLOTS:
    void aUserWithoutScriptingIsRefusedByName() {
        Cluster cluster(job("work", ""));
        const QString url = cluster.redis().addUser("plain", "s3cret-word", "~* +@all -@scripting");
        NodeProcess& node = cluster.startNode("a", {.url = url, .wait = false});
        QCOMPARE(node.wait(), 3);
        QVERIFY(node.log().contains("eval", Qt::CaseInsensitive));
        QVERIFY(!node.log().contains("s3cret-word"));
    }

    void anEvictionPolicyIsWarnedOf() {
        RedisServer server({.arguments = {"--maxmemory", "50mb", "--maxmemory-policy", "volatile-lru"}});
        Cluster cluster(job("work", ""), &server);
        QVERIFY(cluster.startNode("a").log().contains("maxmemory-policy=volatile-lru"));
    }

    void aNewerFormatIsRefusedByName() {
        Cluster cluster(job("work", ""));
        setField(cluster, cluster.store().keys().meta(), "format", "2");
        NodeProcess& node = cluster.startNode("a", {.wait = false});
        QCOMPARE(node.wait(), 1);
        QVERIFY(node.log().contains("format version 2"));
        QCOMPARE(cluster.redis().call({"DBSIZE"}).number(), 1);
    }

    void aWrongJobFileChangesNothingInRedis() {
        Cluster cluster(job("work", "shedule = '@daily'"));
        NodeProcess& node = cluster.startNode("a", {.wait = false});
        QCOMPARE(node.wait(), 2);
        QVERIFY(node.log().contains("jobs.toml:3"));
        QCOMPARE(cluster.redis().call({"DBSIZE"}).number(), 0);
    }

    void oddDataUnderOneJobStopsNoOther() {
        const QString often = "schedule = '@every 200ms'";
        Cluster cluster(job("good", often) + job("state", often) + job("history", often) +
                        job("queue", often));
        NodeProcess& node = cluster.startNode("a");
        const store::Keys& keys = cluster.store().keys();
        cluster.redis().call({"SET", keys.job("state"), "odd"});
        cluster.redis().call({"SET", keys.runs("history"), "odd"});
        cluster.redis().call({"ZADD", keys.queue("queue"), "1", "{"});
        setField(cluster, keys.job("queue"), "queued", "1");
        setField(cluster, keys.nodes(), "stranger", "[1,");
        setField(cluster, keys.nodes(), "another", R"({"name":"x","seen_at":99999999999999,"state":"up"})");
        EVENTUALLY(node.log().count("unexpected data") >= 3);
        awaitMoreStarts(cluster, {"good"}, 3);
        QCOMPARE(repeatedStart(cluster, "history"), "");
        QCOMPARE(node.stop(), 0);
    }

    void chattyJobsStayWithinASmallRedis() {
        RedisServer server({.arguments = {"--maxmemory", "8mb"}});
        QString jobs = "[defaults]\nschedule = '@every 250ms'\n";
        for (int i = 0; i < 20; ++i) {
            jobs += job(QString("j%1").arg(i), "", "printf %32768s x");
        }
        Cluster cluster(jobs, &server);
        NodeProcess& node = cluster.startNode("a");
        const std::vector<Run> runs = cluster.awaitRecords("j19", Outcome::Succeeded, 16);
        QVERIFY(!node.log().contains("refused"));
        QCOMPARE(cluster.output(runs.front().id), "");
    }

    void aFullRedisIsShownAndStillTakesReleases() {
        Cluster cluster(job("tick", "schedule = '@every 200ms'") +
                        job("work", "lease = '2s'\nlock = {}", "echo hi; " + waitForGo));
        cluster.startNode("a");
        cluster.trigger("work");
        awaitStarts(cluster, "work");
        cluster.redis().call({"CONFIG", "SET", "maxmemory", "1"});
        EVENTUALLY(cluster.nodeRecord("a")->error.contains("memory"));
        const Instant fullSince = cluster.now();
        EVENTUALLY(cluster.now() > fullSince + 2s);
        cluster.write("go", "");
        cluster.awaitRecords("work", Outcome::Succeeded);
        QCOMPARE(cluster.redis().call({"EXISTS", "work", cluster.store().keys().lease("work")}).number(), 0);

        cluster.redis().call({"CONFIG", "SET", "maxmemory", "0"});
        awaitMoreStarts(cluster, {"tick"}, 2);
        EVENTUALLY(cluster.nodeRecord("a")->error.isEmpty());
        cluster.stopNodes();
        QCOMPARE(repeatedStart(cluster, "tick"), "");
        QCOMPARE(unaccounted(cluster.records("tick"), 200ms), "");
    }

    void minReplicasHoldsRunsBackUntilAReplicaHasTheClaim() {
        RedisServer primary({.tcp = true, .arguments = {"--repl-diskless-sync-delay", "0"}});
        Cluster cluster(job("tick", "schedule = '@every 200ms'"), &primary);
        // A node whose claims are refused is not ready, so there is only its record to wait for.
        cluster.startNode("a", {.arguments = {"--min-replicas", "1"}, .wait = false});
        EVENTUALLY(cluster.nodeRecord("a").has_value());
        EVENTUALLY(cluster.nodeRecord("a")->error.contains("0 of 1 replicas"));
        QVERIFY(starts(cluster, "tick").empty());
        const RedisServer replica(
            {.arguments = {"--replicaof", "127.0.0.1", QString::number(primary.port())}});
        awaitStarts(cluster, "tick", 3);
        QCOMPARE(repeatedStart(cluster, "tick"), "");
    }

    void aNodeRunsOverTlsAndItsGuardCanFreeLeasesThere() {
        RedisServer server({.password = "k@y/#%41+z", .tls = true});
        Cluster cluster(job("work", "", waitForGo), &server);
        cluster.startNode("a");
        cluster.trigger("work");
        awaitStarts(cluster, "work");
        cluster.node("a").kill();
        cluster.awaitRecords("work", Outcome::Lost);
        QVERIFY(!cluster.node("a").log().contains("41+z") && !cluster.node("a").log().contains("k%40y"));
    }
};

SOLOCRON_TEST(ServerTest)

} // namespace solocron::test

#include "server_test.moc"
