#include "core/node/scenes.h"

namespace solocron::test {

class ForgettingTest : public QObject {
    Q_OBJECT

    using Forget = std::function<void(RedisServer&)>;

    static QString jobs() {
        const QString often = "schedule = '@every 200ms'";
        return job("tick", often) + job("tock", often) + job("paused", often) + job("resumed", often) +
               job("long", "lease = '20s'\nlock = {}", waitForGo);
    }

private Q_SLOTS:
    void nothingRunsTwicePausesStayAndRunsGoOn_data() {
        QTest::addColumn<Forget>("forget");
        QTest::newRow("flush") << Forget([](RedisServer& server) { server.call({"FLUSHALL"}); });
        QTest::newRow("empty restart")
            << Forget([](RedisServer& server) { server.restart(RedisServer::Data::Lose); });
        QTest::newRow("rollback") << Forget(&RedisServer::rollBack);
    }

    void nothingRunsTwicePausesStayAndRunsGoOn() {
        QFETCH(Forget, forget);
        Cluster cluster(jobs());
        cluster.startNodes(3);
        blockOn(cluster.operations().pause({"resumed"}, {}, ""));
        cluster.redis().snapshot();
        blockOn(cluster.operations().resume({"resumed"}));
        blockOn(cluster.operations().pause({"paused"}, {}, "repairs"));
        blockOn(cluster.operations().setDrained("c", true));
        cluster.trigger("long");
        const Start going = awaitStarts(cluster, "long").front();
        awaitMoreStarts(cluster, {"tick", "tock"}, 4);
        const size_t startsWhenPaused = starts(cluster, "paused").size();

        forget(cluster.redis());
        for (const char* name : {"a", "b", "c"}) {
            EVENTUALLY(cluster.node(name).log().contains("put back this node's"));
        }
        awaitMoreStarts(cluster, {"tick", "tock", "resumed"}, 3);
        QCOMPARE(starts(cluster, "paused").size(), startsWhenPaused);
        QCOMPARE(cluster.running("long").at(0).fencingToken, going.token);
        QCOMPARE(cluster.redis().call({"EXISTS", "long", cluster.store().keys().lease("long")}).number(), 2);
        QCOMPARE(cluster.redis().call({"SISMEMBER", cluster.store().keys().drained(), "c"}).number(), 1);
        cluster.write("go", "");
        cluster.awaitRecords("long", Outcome::Succeeded);
        QCOMPARE(repeatedStart(cluster, "tick") + repeatedStart(cluster, "tock"), "");
    }

    void aRollbackDoesNotRepeatTheLatestFiring() {
        Cluster cluster(job("daily", "schedule = '@daily'\nmax_late = '2d'") +
                        job("tick", "schedule = '@every 200ms'"));
        cluster.startNode("a").stop();
        cluster.setCursor("daily", std::chrono::floor<std::chrono::days>(cluster.now()));
        cluster.redis().snapshot();
        cluster.startNodes(2);
        cluster.awaitRecords("daily", Outcome::Succeeded);

        cluster.redis().rollBack();
        EVENTUALLY(cluster.node("a").log().contains("put back") &&
                   cluster.node("b").log().contains("put back"));
        awaitMoreStarts(cluster, {"tick"}, 5);
        QCOMPARE(repeatedStart(cluster, "daily"), "");
    }

    void aFiringIsNotRepeatedWhenItsOnlyNodeHasJustStopped() {
        Cluster cluster("");
        const QString due = formatScheduled(cluster.now() + 3s);
        cluster.write("jobs.toml", job("once", "labels = { role = 'db' }\nschedule = '@at " + due + "'"));
        const NodeSetup eligible{.arguments = {"--label", "role=db"}};
        cluster.startNode("other");
        cluster.startNode("a", eligible);
        cluster.awaitRecords("once", Outcome::Succeeded);
        cluster.node("a").stop();
        cluster.redis().call({"FLUSHALL"});
        cluster.startNode("a", eligible);
        EVENTUALLY(cluster.redis().call({"ZSCORE", cluster.store().keys().cursors(), "once"}).isNil());
        cluster.stopNodes();
        QCOMPARE(starts(cluster, "once").size(), 1U);
    }

    void aRollbackNeitherRepeatsAQueuedRunNorLeavesAnEndedRunsLease() {
        Cluster cluster(job("work", "overlap = 'queue'\nrerun_lost = true", waitForGo));
        cluster.startNode("a");
        cluster.trigger("work");
        awaitStarts(cluster, "work");
        cluster.trigger("work");
        cluster.redis().snapshot();
        cluster.write("go", "");
        cluster.awaitRecords("work", Outcome::Succeeded, 2);

        cluster.redis().rollBack();
        cluster.awaitRecords("work", Outcome::Lost, 2);
        QVERIFY(cluster.queued("work").empty());
        cluster.trigger("work");
        cluster.awaitRecords("work", Outcome::Succeeded);
        QCOMPARE(starts(cluster, "work").size(), 3U);
    }

    void aFiringDueDuringTheOutageStartsOnlyIfEveryNodeReportsBack_data() {
        QTest::addColumn<bool>("oneStaysAway");
        QTest::newRow("all report") << false;
        QTest::newRow("one stays away") << true;
    }

    void aFiringDueDuringTheOutageStartsOnlyIfEveryNodeReportsBack() {
        QFETCH(bool, oneStaysAway);
        Cluster cluster("");
        const Instant due = cluster.now() + 4s;
        cluster.write("jobs.toml", job("once", "schedule = '@at " + formatScheduled(due) + "'"));
        cluster.startNodes(2);
        const Instant bothUp = cluster.now();
        EVENTUALLY(cluster.nodeRecord("a")->seenAt > bothUp);
        RedisServer& server = cluster.redis();
        if (oneStaysAway) {
            cluster.node("b").signal(SIGSTOP);
        }
        server.kill();
        EVENTUALLY(wallClock() > due);
        server.start(RedisServer::Data::Lose);
        cluster.awaitRecords("once", oneStaysAway ? Outcome::Lost : Outcome::Succeeded);
        QCOMPARE(starts(cluster, "once").size(), oneStaysAway ? 0U : 1U);
    }
};

SOLOCRON_TEST(ForgettingTest)

} // namespace solocron::test

#include "forgetting_test.moc"
