#include "core/node/scenes.h"

namespace solocron::test {

class PoliciesTest : public QObject {
    Q_OBJECT

    static QString often(const QString& keys) { return "schedule = '@every 300ms'\n" + keys; }

private Q_SLOTS:
    void queueLetsOneFiringWait() {
        Cluster cluster(job("work", often("overlap = 'queue'"), waitForGo));
        cluster.startNodes(2);
        EVENTUALLY(cluster.awaitRecords("work", Outcome::Skipped).back().count >= 2);
        const std::vector<Run> waiting = cluster.queued("work");
        QCOMPARE(waiting.size(), 1U);
        cluster.write("go", "");
        QCOMPARE(awaitStarts(cluster, "work", 2).at(1).scheduledAt, formatScheduled(waiting[0].scheduledAt));
    }

    void replaceStartsOnceTheOldRunIsGone() {
        const QString slowToEnd =
            "mkdir $DIR/busy || exit 9; trap 'sleep 0.4; rmdir $DIR/busy; exit' TERM; " + waitForGo;
        Cluster cluster(job("work", "overlap = 'replace'", slowToEnd));
        cluster.startNodes(2);
        for (size_t runs = 1; runs <= 3; ++runs) {
            cluster.trigger("work");
            awaitStarts(cluster, "work", runs);
        }
        const std::vector<Run> records = cluster.records("work");
        QCOMPARE(records.size(), 2U);
        QCOMPARE(records.back().outcome, Outcome::Cancelled);
        QCOMPARE(records.back().reason, "replaced by a later firing");
    }

    void allowLetsRunsOverlapAndSkipRefusesATrigger() {
        Cluster cluster(job("many", often("overlap = 'allow'"), waitForGo) + job("single", "", waitForGo));
        cluster.startNodes(2);
        EVENTUALLY(cluster.running("many").size() >= 3);
        cluster.trigger("single");
        cluster.awaitRunning("single");
        QCOMPARE(cluster.trigger("single").outcome, Outcome::Skipped);
    }

    void runOnAllGivesEachEligibleNodeOnePart() {
        Cluster cluster(job("each", often("run_on = 'all'\nlabels = { role = 'db' }")) +
                        job("nobody", "labels = { role = 'gpu' }"));
        cluster.startNodes(2, {.arguments = {"--label", "role=db"}});
        cluster.startNode("web", {.arguments = {"--label", "role=web"}});
        const QString firing = formatScheduled(fromEpochMs((epochMs(cluster.now()) / 300 + 3) * 300));
        QStringList nodes;
        EVENTUALLY(starts(cluster, "each").size() > 12);
        for (const Start& start : starts(cluster, "each")) {
            QVERIFY(start.node != "web");
            nodes += start.scheduledAt == firing ? QStringList{start.node} : QStringList();
        }
        QVERIFY(nodes.count("a") <= 1 && nodes.count("b") <= 1);
        const std::vector<Run> parts = blockOn(cluster.operations().trigger("each", false));
        QCOMPARE(parts.size(), 2U);
        QCOMPARE(parts[0].part + parts[1].part, "ab");
        QVERIFY_THROWS_EXCEPTION(store::Refusal, cluster.trigger("nobody"));
    }

    void shardsAreSpreadOverTheNodes() {
        Cluster cluster(job("split", "shards = 6", "echo $SOLOCRON_SHARD/$SOLOCRON_SHARDS >> $DIR/shards"));
        cluster.startNodes(3);
        QCOMPARE(blockOn(cluster.operations().trigger("split", false)).size(), 6U);
        QSet<QString> nodes;
        for (const Run& run : cluster.awaitRecords("split", Outcome::Succeeded, 6)) {
            nodes.insert(run.node);
        }
        QStringList shards = cluster.lines("shards");
        shards.sort();
        QCOMPARE(shards.join(' '), "0/6 1/6 2/6 3/6 4/6 5/6");
        QVERIFY(nodes.size() > 1);
    }

    void aFullNodePassesItsFiringsOnAndAFullClusterRecordsThem() {
        QStringList names;
        QString jobs = job("block", "labels = { size = 'small' }", waitForGo);
        for (int i = 0; i < 6; ++i) {
            names.append(QString("j%1").arg(i));
            jobs += job(names.last(), "schedule = '@every 500ms'");
        }
        Cluster cluster(jobs);
        cluster.startNode("a", {.arguments = {"--slots", "1", "--label", "size=small"}});
        cluster.trigger("block");
        awaitStarts(cluster, "block");
        EVENTUALLY(std::ranges::any_of(cluster.records("j0"), [](const Run& run) {
            return run.reason == "no node had a free slot in time" && run.count > 1;
        }));
        QVERIFY(cluster.queued("j0").size() <= 1);
        cluster.startNode("b");
        awaitMoreStarts(cluster, names, 3);
        QCOMPARE(cluster.nodeRecord("a")->running, 1);
    }

    void afterFansInAndOutAndKeepsTheScheduledTimeAndNode() {
        Cluster cluster(job("dump", "") + job("check", "", noteStart + "; [ -e $DIR/good ]") +
                        job("upload", "after = ['dump']\nsame_node = true") +
                        job("report", "after = ['dump', 'check']"));
        cluster.startNodes(3);
        cluster.trigger("check");
        cluster.awaitRecords("check", Outcome::Failed);
        for (size_t round = 1; round <= 4; ++round) {
            cluster.trigger("dump");
            const Run upload = cluster.awaitRecords("upload", Outcome::Succeeded, round).back();
            const Run dump = cluster.records("dump").back();
            QCOMPARE(upload.cause, Cause::After);
            QCOMPARE(upload.node, dump.node);
            QCOMPARE(upload.scheduledAt, dump.scheduledAt);
        }
        QVERIFY(starts(cluster, "report").empty());
        cluster.write("good", "");
        const Run check = cluster.trigger("check");
        QCOMPARE(cluster.awaitRecords("report", Outcome::Succeeded).front().scheduledAt, check.scheduledAt);
        cluster.trigger("check");
        cluster.awaitRecords("check", Outcome::Succeeded, 2);
        QVERIFY(cluster.queued("report").empty() && cluster.running("report").empty());
        QCOMPARE(starts(cluster, "report").size(), 1U);
    }

    void aBackfillRunsInOrderWithinItsLimit() {
        Cluster cluster(
            job("daily", "overlap = 'allow'", "mkdir $DIR/busy && " + noteStart + " && rmdir $DIR/busy"));
        cluster.startNodes(3);
        std::vector<Instant> days;
        days.reserve(store::Operations::queueLimit + 1);
        for (int i = 0; i <= store::Operations::queueLimit; ++i) {
            days.push_back(fromEpochMs(0) + i * 24h);
        }
        QVERIFY_THROWS_EXCEPTION(store::Refusal, blockOn(cluster.operations().backfill("daily", days)));
        QVERIFY(cluster.queued("daily").empty());
        days.resize(20);
        blockOn(cluster.operations().backfill("daily", days));
        cluster.awaitRecords("daily", Outcome::Succeeded, days.size());
        for (size_t i = 0; i < days.size(); ++i) {
            QCOMPARE(starts(cluster, "daily").at(i).scheduledAt, formatScheduled(days[i]));
        }
    }
};

SOLOCRON_TEST(PoliciesTest)

} // namespace solocron::test

#include "policies_test.moc"
