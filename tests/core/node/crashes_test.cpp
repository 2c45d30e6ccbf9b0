#include "core/node/scenes.h"

namespace solocron::test {

class CrashesTest : public QObject {
    Q_OBJECT

    static QString otherThan(const QString& node) { return node == "a" ? "b" : "a"; }

private Q_SLOTS:
    void aKilledNodesRunsEndAndPassOnLongBeforeTheLease() {
        Cluster cluster(job("work", "rerun_lost = true\nlock = {}",
                            "timeout 600 sleep 600 & echo $! >> $DIR/pids; " + waitForGo));
        cluster.startNodes(2);
        cluster.trigger("work");
        const Start first = awaitStarts(cluster, "work").front();
        const QStringList pids = cluster.lines("pids");
        cluster.node(first.node).kill();

        const Start second = awaitStarts(cluster, "work", 2).back();
        QVERIFY(std::ranges::none_of(pids, isAlive));
        QCOMPARE(second.node, otherThan(first.node));
        QCOMPARE(second.attempt, 2);
        QVERIFY(second.token > first.token);
        QCOMPARE(cluster.records("work", Outcome::Lost).at(0).reason, "its node died");
        QCOMPARE(cluster.nodeRecord(first.node)->state, store::NodeRecord::State::Dead);
    }

    void aFrozenNodesRunIsDeadBeforeItsLeasePassesOnAndItWakesHarmlessly() {
        const QString stubborn =
            "trap '' TERM; for p in $(cat $DIR/pids); do grep -qs ') [^Z]' /proc/$p/stat && "
            "echo $p >> $DIR/overlaps; done; " +
            waitForGo;
        Cluster cluster(job("work", "schedule = '@every 200ms'\nlease = '2s'\nkill_after = '1m'", stubborn));
        cluster.startNodes(2);
        const Start first = awaitStarts(cluster, "work").front();
        cluster.node(first.node).signal(SIGSTOP);
        const Start second = awaitStarts(cluster, "work", 2).back();
        QCOMPARE(cluster.lines("overlaps"), QStringList());
        cluster.awaitRecords("work", Outcome::Lost);

        cluster.node(first.node).signal(SIGCONT);
        EVENTUALLY(cluster.records("work", Outcome::Lost).at(0).reason ==
                   "its lease could not be renewed in time");
        QCOMPARE(cluster.records("work", Outcome::Lost).size(), 1U);
        QCOMPARE(cluster.running("work").at(0).fencingToken, second.token);
        QVERIFY(cluster.redis()
                    .call({"GET", cluster.store().keys().lease("work")})
                    .text()
                    .endsWith(' ' + second.node));
    }

    void aRunWhoseLeaseIsTakenAwayIsEnded() {
        Cluster cluster(job("work", "lease = '4s'", waitForGo));
        cluster.startNode("a");
        cluster.trigger("work");
        awaitStarts(cluster, "work");
        cluster.redis().call({"SET", cluster.store().keys().lease("work"), "someone else"});
        QCOMPARE(cluster.awaitRecords("work", Outcome::Lost).front().reason, "it lost its lease");
        QVERIFY(!isAlive(cluster.lines("pids").first()));
        QCOMPARE(cluster.redis().call({"GET", cluster.store().keys().lease("work")}).text(), "someone else");
    }

    void continueOutlastsItsLeaseRetakesItAndRecordsItsRealOutcome() {
        Cluster cluster(job("work", "lease = '1s'\non_lease_lost = 'continue'", waitForGo));
        cluster.startNodes(2);
        cluster.trigger("work");
        const Start start = awaitStarts(cluster, "work").front();
        cluster.node(start.node).signal(SIGSTOP);
        cluster.awaitRecords("work", Outcome::Lost);
        QVERIFY(isAlive(cluster.lines("pids").first()));
        cluster.node(start.node).signal(SIGCONT);
        QCOMPARE(cluster.awaitRunning("work").fencingToken, start.token);
        cluster.write("go", "");
        cluster.awaitRecords("work", Outcome::Succeeded);
        QCOMPARE(cluster.records("work").size(), 1U);
    }

    void aRetrySurvivesTheDeathOfTheNodeThatFailed() {
        Cluster cluster(
            job("flaky", "retries = 2\nretry_delay = '1s'", noteStart + "; [ $SOLOCRON_ATTEMPT = 3 ]"));
        cluster.startNodes(2);
        cluster.trigger("flaky");
        const Run first = cluster.awaitRecords("flaky", Outcome::Failed).front();
        cluster.node(first.node).kill();
        QCOMPARE(cluster.awaitRecords("flaky", Outcome::Succeeded).front().node, otherThan(first.node));
        const std::vector<Run> attempts = cluster.records("flaky");
        QCOMPARE(attempts.size(), 3U);
        QVERIFY(*attempts[1].startedAt - *attempts[0].finishedAt >= 1s);
        QVERIFY(*attempts[2].startedAt - *attempts[1].finishedAt >= 2s);
        QCOMPARE(attempts[2].scheduledAt, first.scheduledAt);
    }

    void aShardedFiringIsCarriedOnWhenANodeDiesInTheMiddle() {
        Cluster cluster(job("split", "shards = 6\nrerun_lost = true", waitForGo) +
                        job("then", "after = ['split']"));
        cluster.startNodes(2, {.arguments = {"--slots", "2"}});
        cluster.trigger("split");
        awaitStarts(cluster, "split", 4);
        QCOMPARE(cluster.queued("split").size(), 2U);
        cluster.node("a").kill();
        cluster.awaitRecords("split", Outcome::Lost, 2);
        cluster.write("go", "");
        cluster.awaitRecords("then", Outcome::Succeeded);
        QSet<int> shards;
        for (const Run& run : cluster.records("split", Outcome::Succeeded)) {
            shards.insert(*run.shard);
        }
        QCOMPARE(shards.size(), 6);
        QCOMPARE(starts(cluster, "split").size(), 8U);
        QCOMPARE(starts(cluster, "then").size(), 1U);
    }

    void aNodeNotSeenForADayIsRemoved() {
        Cluster cluster(job("work", ""));
        cluster.startNode("gone").stop();
        const QByteArray holder = cluster.nodeRecord("gone")->holder.toUtf8();
        const QString old =
            QString(R"({"name":"gone","state":"stopped","seen_at":%1})").arg(epochMs(cluster.now() - 25h));
        cluster.redis().call({"HSET", cluster.store().keys().nodes(), holder, old.toUtf8()});
        cluster.startNode("a");
        EVENTUALLY(!cluster.nodeRecord("gone"));
        QCOMPARE(cluster.redis().call({"EXISTS", cluster.store().keys().table("gone")}).number(), 0);
    }
};

SOLOCRON_TEST(CrashesTest)

} // namespace solocron::test

#include "crashes_test.moc"
