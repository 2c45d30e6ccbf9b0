#include "core/node/scenes.h"

namespace solocron::test {

/// Which run goes first where retries, backfills, locks and live firings meet.
class TurnsTest : public QObject {
    Q_OBJECT

    static void backfill(Cluster& cluster, const QString& job, int days) {
        std::vector<Instant> firings(days);
        std::ranges::generate(firings, [day = 0]() mutable { return fromEpochMs(0) + ++day * 24h; });
        blockOn(cluster.operations().backfill(job, firings));
    }

    static std::vector<Run> recordsOf(Cluster& cluster, const QString& job, Cause cause) {
        std::vector<Run> runs = cluster.records(job);
        std::erase_if(runs, [&](const Run& run) { return run.cause != cause; });
        return runs;
    }

private Q_SLOTS:
    void retriesAndBackfillsWaitOutTheJobsOwnHold() {
        const QString hold = "lock = { hold = '700ms' }\n";
        Cluster cluster(job("fails", hold + "retries = 2\nretry_delay = '10ms'", "false") +
                        job("filled", hold));
        cluster.startNodes(2);
        cluster.trigger("fails");
        backfill(cluster, "filled", 3);
        QCOMPARE(cluster.awaitRecords("fails", Outcome::Failed, 3).back().attempt, 3);
        const std::vector<Run> filled = cluster.awaitRecords("filled", Outcome::Succeeded, 3);
        QVERIFY(std::ranges::is_sorted(filled, {}, &Run::fencingToken));
        QCOMPARE(cluster.records("fails").size() + cluster.records("filled").size(), 6U);
    }

    void aLiveFiringWaitsForABackfillsRunAndThenGoesFirst_data() {
        QTest::addColumn<QString>("overlap");
        for (const char* overlap : {"skip", "replace"}) {
            QTest::newRow(overlap) << overlap;
        }
    }

    void aLiveFiringWaitsForABackfillsRunAndThenGoesFirst() {
        QFETCH(QString, overlap);
        Cluster cluster(
            job("work", "schedule = '@yearly'\nmax_late = '400d'\noverlap = '" + overlap + "'", waitForGo));
        cluster.startNode("a");
        backfill(cluster, "work", 3);
        awaitStarts(cluster, "work");
        cluster.write("jobs.toml", job("work",
                                       "schedule = '@at " + formatScheduled(cluster.now() + 4s) +
                                           "'\noverlap = '" + overlap + "'",
                                       waitForGo));
        EVENTUALLY(cluster.queued("work").size() == 3);
        cluster.write("go", "");
        cluster.awaitRecords("work", Outcome::Succeeded, 4);
        QVERIFY(!starts(cluster, "work").at(1).scheduledAt.startsWith("1970"));
    }

    void everyFiringWaitsItsTurnBehindThoseBeingCaughtUp() {
        Cluster cluster(
            job("work", "schedule = '@every 500ms'\ncatch_up = 'all'\noverlap = 'queue'", waitForGo));
        cluster.write("go", "");
        cluster.startNode("a").stop();
        QFile::remove(cluster.path("go"));
        cluster.setCursor("work", fromEpochMs(epochMs(cluster.now()) / 500 * 500) - 1min);
        cluster.startNode("a");
        EVENTUALLY(cluster.queued("work").size() > 124);
        QVERIFY(cluster.records("work", Outcome::Skipped).empty());
    }

    void runsPinnedToAnAbsentNodeHoldUpNoOther() {
        Cluster cluster(job("each", "run_on = 'all'", "true") +
                        job("block", "labels = { full = 'yes' }", waitForGo));
        cluster.startNode("a");
        cluster.startNode("full", {.arguments = {"--slots", "1", "--label", "full=yes"}});
        cluster.trigger("block");
        awaitStarts(cluster, "block");
        backfill(cluster, "each", 620);
        for (size_t left = 1140; left >= 640; left -= 100) {
            EVENTUALLY(cluster.queued("each").size() <= left);
        }
        EVENTUALLY(cluster.queued("each").size() == 620);
    }

    void queueAndReplaceAlsoBoundRunsThatOnlyWait() {
        Cluster cluster(job("block", "", waitForGo) + job("queues", "overlap = 'queue'") +
                        job("replaces", "overlap = 'replace'"));
        cluster.startNode("a", {.arguments = {"--slots", "1"}});
        cluster.trigger("block");
        awaitStarts(cluster, "block");
        Run newest;
        for (int i = 0; i < 4; ++i) {
            cluster.trigger("queues");
            newest = cluster.trigger("replaces");
        }
        QCOMPARE(cluster.queued("queues").size(), 2U);
        QCOMPARE(cluster.queued("replaces").size(), 1U);
        QCOMPARE(cluster.queued("replaces").front().id, newest.id);
    }

    void aRetryDoesNotEraseWhatTheNextRoundOfAFanInHas() {
        Cluster cluster(job("a", "") + job("b", "") +
                        job("c", "after = ['a', 'b']\nretries = 1\nretry_delay = '10ms'",
                            waitForGo + "; [ $SOLOCRON_ATTEMPT = 2 ]"));
        cluster.startNode("a");
        cluster.trigger("a");
        cluster.trigger("b");
        awaitStarts(cluster, "c");
        cluster.trigger("a");
        cluster.awaitRecords("a", Outcome::Succeeded, 2);
        cluster.write("go", "");
        cluster.awaitRecords("c", Outcome::Succeeded);
        cluster.trigger("b");
        QCOMPARE(cluster.awaitRecords("c", Outcome::Succeeded, 2).size(), 2U);
    }

    void aFiringWithAFailedPartLeavesNoKeyBehind() {
        Cluster cluster(job("split", "shards = 2", "[ $SOLOCRON_SHARD = 0 ]"));
        cluster.startNode("a");
        cluster.trigger("split");
        EVENTUALLY(recordsOf(cluster, "split", Cause::Trigger).size() == 2);
        QCOMPARE(cluster.redis().call({"KEYS", "*:parts:*"}).items.size(), 0U);
    }
};

SOLOCRON_TEST(TurnsTest)

} // namespace solocron::test

#include "turns_test.moc"
