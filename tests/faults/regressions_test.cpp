#include "support/cluster/cluster.h"
#include "support/main/suite.h"
#include "support/servers/fault_proxy.h"

#include <csignal>

namespace solocron::test {

/// Races of several faults at once, each made certain.
class RegressionsTest : public QObject {
    Q_OBJECT

    static constexpr const char* waitingJob = R"([jobs.job]
command = 'echo started >> $DIR/starts; until [ -e $DIR/go ]; do sleep 0.05; done'
)";

    /// Leaves a run going on the node a, and a snapshot in which it is still queued.
    static void startAfterSnapshot(Cluster& cluster, const NodeSetup& setup = {}) {
        cluster.startNode("a", setup);
        cluster.node("a").signal(SIGSTOP);
        cluster.trigger("job");
        cluster.redis().snapshot();
        cluster.node("a").signal(SIGCONT);
        await("the run to start", [&] { return !cluster.lines("starts").isEmpty(); });
    }

    static void expectOneRunAndOneRecord(Cluster& cluster) {
        cluster.write("go", "");
        cluster.awaitRecords("job", Outcome::Succeeded);
        QCOMPARE(cluster.records("job").size(), 1U);
        QCOMPARE(cluster.lines("starts").size(), 1);
    }

private Q_SLOTS:
    void aRunThatARollbackQueuesAgainIsNotCalledLostWhileItGoesOn() {
        Cluster cluster(waitingJob);
        startAfterSnapshot(cluster);
        cluster.redis().rollBack();
        EVENTUALLY(cluster.node("a").log().contains("put back this node's"));
        QCOMPARE(cluster.records("job").size(), 0U);
        QCOMPARE(cluster.queued("job").size(), 0U);
        expectOneRunAndOneRecord(cluster);
    }

    void aQueuedRunInDoubtIsCorrectedByItsNode() {
        Cluster cluster(waitingJob);
        startAfterSnapshot(cluster);
        cluster.startNode("b");
        cluster.node("a").signal(SIGSTOP);
        cluster.redis().rollBack();
        cluster.awaitRecords("job", Outcome::Lost);
        cluster.node("a").signal(SIGCONT);
        expectOneRunAndOneRecord(cluster);
    }

    void aRememberedCursorBeatsThatOfANodeWithNoMemory() {
        Cluster cluster("[jobs.job]\ncommand = 'true'\nschedule = '@every 1000d'");
        cluster.startNode("a");
        blockOn(cluster.operations().setDrained("a", true));
        cluster.stopNodes();
        cluster.setCursor("job", cluster.now() - 2500 * 24h);
        cluster.startNode("a").signal(SIGSTOP);
        cluster.redis().call({"FLUSHALL"});
        cluster.startNode("b");
        cluster.node("a").signal(SIGCONT);
        EVENTUALLY(cluster.node("a").log().contains("put back this node's"));
        blockOn(cluster.operations().setDrained("a", false));
        EVENTUALLY(!cluster.records("job").empty());
    }

    void aStaleClaimDoesNotStartAfterALaterRun() {
        RedisServer server({.tcp = true});
        FaultProxy proxy(server.port());
        Cluster cluster("[jobs.job]\ncommand = 'echo $SOLOCRON_NODE >> $DIR/starts'\nlease = '2s'", &server);
        NodeProcess& slow = cluster.startNode("a", {.url = proxy.url()});
        proxy.setLatency(1500ms);
        cluster.trigger("job");
        cluster.awaitRunning("job");
        slow.signal(SIGSTOP);
        cluster.startNode("b");
        cluster.awaitRecords("job", Outcome::Lost);
        cluster.trigger("job");
        cluster.awaitRecords("job", Outcome::Succeeded);

        server.restart();
        proxy.restore();
        slow.signal(SIGCONT);
        EVENTUALLY(cluster.records("job", Outcome::Lost).empty() && cluster.records("job").size() == 2);
        QCOMPARE(cluster.lines("starts"), QStringList{"b"});
    }
};

SOLOCRON_TEST(RegressionsTest)

} // namespace solocron::test

#include "regressions_test.moc"
