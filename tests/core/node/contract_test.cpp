#include "core/node/scenes.h"
#include "support/servers/redis_cluster.h"
#include "support/servers/sentinel_group.h"

namespace solocron::test {

class NodeContractTest : public QObject {
    Q_OBJECT

    static std::unique_ptr<Deployment> deploy(const QString& kind) {
        if (kind == "sentinel") {
            return std::make_unique<SentinelGroup>(SentinelOptions{.downAfter = 30s, .password = "data"});
        }
        if (kind == "cluster") {
            return std::make_unique<RedisCluster>(ClusterOptions{.nodeTimeout = 8s});
        }
        return std::make_unique<RedisServer>();
    }

private Q_SLOTS:
    void jobsRunOnceThroughAFailoverAndACrash_data() {
        QTest::addColumn<QString>("kind");
        for (const char* kind : {"single", "sentinel", "cluster"}) {
            QTest::newRow(kind) << kind;
        }
    }

    void jobsRunOnceThroughAFailoverAndACrash() {
        QFETCH(QString, kind);
        const std::unique_ptr<Deployment> redis = deploy(kind);
        const QString often = "schedule = '@every 300ms'\n";
        Cluster cluster(job("tick", often) + job("locked", often + "lock = { key = 'elsewhere' }") +
                            job("paused", often) +
                            job("split", "shards = 3\nretries = 1\nretry_delay = '100ms'",
                                "echo hi; [ $SOLOCRON_ATTEMPT = 2 ]") +
                            job("then", "after = ['split']") + job("long", "rerun_lost = true", waitForGo),
                        redis.get());
        cluster.startNodes(3, {.arguments = {"--min-replicas", kind == "single" ? "0" : "1"}});
        blockOn(cluster.operations().pause({"paused"}, {}, ""));
        cluster.trigger("split");
        cluster.trigger("long");
        cluster.awaitRecords("then", Outcome::Succeeded);
        const Start going = awaitStarts(cluster, "long").front();
        awaitMoreStarts(cluster, {"tick", "locked"}, 2);
        const size_t startsWhenPaused = starts(cluster, "paused").size();

        redis->failover(cluster.store().keys().meta());
        for (const char* name : {"a", "b", "c"}) {
            EVENTUALLY(cluster.node(name).log().contains("put back this node's"));
        }
        awaitMoreStarts(cluster, {"tick", "locked"}, 3);
        QCOMPARE(cluster.running("long").at(0).fencingToken, going.token);
        QCOMPARE(starts(cluster, "paused").size(), startsWhenPaused);

        cluster.node(going.node).kill();
        QVERIFY(awaitStarts(cluster, "long", 2).back().token > going.token);
        QCOMPARE(repeatedStart(cluster, "tick") + repeatedStart(cluster, "locked"), "");
    }
};

SOLOCRON_TEST(NodeContractTest)

} // namespace solocron::test

#include "contract_test.moc"
