#include "core/redis/calls.h"
#include "redis/info.h"
#include "support/servers/redis_cluster.h"
#include "support/servers/sentinel_group.h"

namespace solocron::redis {

class ContractTest : public QObject {
    Q_OBJECT

    std::map<QString, std::unique_ptr<test::Deployment>> deployments_;
    const Script count_{"return redis.call('INCR', KEYS[1] .. ':count')"};

    test::Deployment& deployment() {
        QFETCH_GLOBAL(QString, kind);
        return *deployments_.at(kind);
    }

private Q_SLOTS:
    void initTestCase_data() {
        QTest::addColumn<QString>("kind");
        for (const char* kind : {"single", "sentinel", "cluster"}) {
            QTest::newRow(kind) << kind;
        }
    }

    void initTestCase() {
        deployments_["single"] = std::make_unique<RedisServer>();
        deployments_["sentinel"] = std::make_unique<test::SentinelGroup>(
            test::SentinelOptions{.downAfter = 30s, .password = "data", .sentinelPassword = "watch"});
        deployments_["cluster"] =
            std::make_unique<test::RedisCluster>(test::ClusterOptions{.nodeTimeout = 8s});
    }

    void keysAreFoundOnEveryPrimary() {
        QFETCH_GLOBAL(QString, kind);
        Client client(deployment().settings());
        const QByteArrayList keys{"{a}spread", "{b}spread", "{c}spread"};
        for (const QByteArray& key : keys) {
            ask(client, {"SET", key, key});
            QCOMPARE(deployment().primary(key).call({"GET", key}).bytes, key);
        }
        QCOMPARE(blockOn(client.scan("*spread", 10)), keys);
        QCOMPARE(blockOn(client.scan("*spread", 2)).size(), 2);
        QCOMPARE(blockOn(client.isCluster()), kind == "cluster");
        const std::vector<Reply> replies = blockOn(client.callEveryPrimary(command({"INFO"})));
        QCOMPARE(replies.size(), kind == "cluster" ? 3U : 1U);
        QCOMPARE(parseInfo(replies.back())["role"], "master");
    }

    void scriptsKeepTheirPlaceInThePipelineAndSurviveAFlush() {
        Client client(deployment().settings());
        const Task<Reply> first = client.eval(&count_, "{a}", {});
        QCOMPARE(ask(client, {"GET", "{a}:count"}).number(), 1);
        deployment().primary("{a}").call({"SCRIPT", "FLUSH"});
        const Task<Reply> second = client.eval(&count_, "{a}", {});
        QCOMPARE(blockOn(client.eval(&count_, "{a}", {})).number(), 3);
    }

    void waitFollowsItsScript() {
        QFETCH_GLOBAL(QString, kind);
        Client client(deployment().settings());
        blockOn(client.eval(&count_, "{b}", {}));
        deployment().primary("{b}").call({"SCRIPT", "FLUSH"});
        const bool single = kind == "single";
        const Replicated result = blockOn(client.evalAndWait(&count_, "{b}", {}, 1, single ? 10ms : 20s));
        QCOMPARE(result.reply.number(), 2);
        QCOMPARE(result.replicas, single ? 0 : 1);
    }

    void aFailoverIsFollowed() {
        Client client(deployment().settings());
        ask(client, {"SET", "moving", "before"});
        deployment().failover("moving");
        EVENTUALLY(insist(client, {"SET", "moving", "after"}).text() == "OK" &&
                   deployment().primary("moving").call({"GET", "moving"}).text() == "after");
    }
};

SOLOCRON_TEST(ContractTest)

} // namespace solocron::redis

#include "contract_test.moc"
