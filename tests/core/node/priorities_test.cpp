#include "core/node/scenes.h"
#include "store/reading/stored_output.h"
#include "support/servers/fault_proxy.h"
#include "support/servers/redis_cluster.h"

namespace solocron::test {

/// Nothing holds up a claim, a renewal or a heartbeat.
class PrioritiesTest : public QObject {
    Q_OBJECT

    static QString tick() { return job("tick", "schedule = '@every 200ms'"); }

    static store::StoredOutput outputOf(Cluster& cluster, const QString& runId) {
        return blockOn(store::readOutput(&cluster.store(), {.id = runId}));
    }

    static QByteArray numbersUpTo(int last) {
        QByteArray lines;
        for (int number = 1; number <= last; ++number) {
            lines += QByteArray::number(number) + '\n';
        }
        return lines;
    }

private Q_SLOTS:
    void muchOutputOnASlowLinkArrivesAfterTheEndsAndStopsNoJob() {
        RedisServer server({.tcp = true});
        FaultProxy link(server.port());
        Cluster cluster(tick() + job("loud", "shards = 20", "seq 12000"), &server);
        NodeProcess& node = cluster.startNode("a", {.url = link.url()});
        link.setBandwidth(250'000);
        cluster.trigger("loud");
        const std::vector<Run> runs = cluster.awaitRecords("loud", Outcome::Succeeded, 20);
        awaitMoreStarts(cluster, {"tick"}, 3);
        for (const Run& run : runs) {
            EVENTUALLY(!outputOf(cluster, run.id).isArriving);
            const store::StoredOutput output = outputOf(cluster, run.id);
            QVERIFY(output.head + output.tail == numbersUpTo(12'000));
        }
        QVERIFY(!node.log().contains("disconnected from Redis"));
    }

    void outputThatCannotBeSentAtAllStopsNoJobAndNoEnd() {
        RedisServer server({.tcp = true});
        FaultProxy link(server.port());
        Cluster cluster(tick() + job("loud", "output = '1MiB'", "seq 100000"), &server);
        NodeProcess& node = cluster.startNode("a", {.url = link.url()});
        link.dropReplyTo("\n90000\n");
        cluster.trigger("loud");
        const Run run = cluster.awaitRecords("loud", Outcome::Succeeded).at(0);
        EVENTUALLY(node.log().contains("are delayed; trying again"));
        EVENTUALLY(!outputOf(cluster, run.id).isArriving);
        const store::StoredOutput output = outputOf(cluster, run.id);
        QVERIFY(output.head + output.tail == numbersUpTo(100'000));
        QVERIFY(!node.log().contains("disconnected from Redis"));
    }

    void aFullOutputThatGrowsALittleCostsALittleTraffic() {
        Cluster cluster(job("loud", "output = '4MiB'",
                            "seq 1000000; echo full; until [ -e $DIR/go ]; do sleep 0.05; done; "
                            "for n in a b c; do echo $n; until [ -e $DIR/$n ]; do sleep 0.05; done; done"));
        cluster.startNode("a");
        cluster.trigger("loud");
        const Run run = cluster.awaitRunning("loud");
        EVENTUALLY(outputOf(cluster, run.id).tail.endsWith("full\n"));
        const auto received = [&] { return cluster.redis().info("total_net_input_bytes").toLongLong(); };
        const qint64 before = received();
        cluster.write("go", "");
        for (const QByteArray line : {"a", "b", "c"}) {
            EVENTUALLY(outputOf(cluster, run.id).tail.endsWith(line + '\n'));
            cluster.write(line, "");
        }
        cluster.awaitRecords("loud", Outcome::Succeeded);
        QVERIFY(received() - before < 500'000);
        const QByteArray all = numbersUpTo(1'000'000) + "full\na\nb\nc\n";
        const store::StoredOutput output = outputOf(cluster, run.id);
        QVERIFY(output.head == all.first(2 << 20) && output.tail == all.last(2 << 20));
        QCOMPARE(output.dropped, all.size() - (4 << 20));
    }

    void outputThatRedisNoLongerKeepsIsCounted() {
        RedisServer server({.tcp = true});
        FaultProxy link(server.port());
        Cluster cluster(job("loud", "shards = 2\noutput = '16MiB'\nkeep_runs = 1", "seq 1000000"), &server);
        NodeProcess& node =
            cluster.startNode("a", {.arguments = {"--listen", "127.0.0.1:0"}, .url = link.url()});
        link.setBandwidth(100'000);
        cluster.trigger("loud");
        EVENTUALLY(node.log().contains("some output of runs was dropped"));
        const QByteArray metrics = node.get("/metrics");
        QVERIFY(!metrics.contains("\nsolocron_dropped_output_bytes_total 0\n"));
        QVERIFY(!metrics.contains("\nsolocron_unsent_output_bytes 0\n"));
    }

    void aLockOnAShardThatIsDownHoldsUpOnlyItsJob() {
        RedisCluster servers({.replicated = false, .arguments = {"--cluster-require-full-coverage", "no"}});
        const QByteArray meta = store::Keys("default").meta();
        QByteArray key = "key";
        while (&servers.primary(key) == &servers.primary(meta)) {
            key += 'x';
        }
        const QString lock = "lock = { key = '" + key + "' }\n";
        Cluster cluster(
            tick() + job("steady", "lease = '2s'", waitForGo) + job("holder", lock, waitForGo) +
                job("waiter",
                    "lock = { key = '{" + key +
                        "}2' }\nschedule = '0 0 1 1 *'\nzone = 'UTC'\nlease = '4s'\nmax_late = '1s'"),
            &servers);
        NodeProcess& node = cluster.startNode("a");
        cluster.trigger("steady");
        cluster.trigger("holder");
        awaitStarts(cluster, "steady");
        awaitStarts(cluster, "holder");
        servers.primary(key).freeze();
        cluster.trigger("waiter");
        QVERIFY(cluster.awaitRecords("waiter", Outcome::Missed).at(0).reason.contains("out of reach"));
        cluster.write("go", "");
        cluster.awaitRecords("steady", Outcome::Succeeded);
        QVERIFY(!node.log().contains("disconnected from Redis"));
    }
};

SOLOCRON_TEST(PrioritiesTest)

} // namespace solocron::test

#include "priorities_test.moc"
