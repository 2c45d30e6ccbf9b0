#include "core/node/scenes.h"

namespace solocron::test {

/// Groups and @delay, on real nodes.
class GroupsAndDelaysTest : public QObject {
    Q_OBJECT

    /// Notes its start, and fails if it can have neither of two file locks.
    static inline const QString amongTwo =
        noteStart +
        "; flock -n $DIR/1 sleep 0.1 || flock -n $DIR/2 sleep 0.1 || echo $SOLOCRON_JOB >> $DIR/third";

    /// Empty if each run began at least the delay after the one before it ended; else the first that did not.
    static QString earlyStart(const std::vector<Run>& runs, Duration delay) {
        for (size_t i = 1; i < runs.size(); ++i) {
            if (runs[i].startedAt < runs[i - 1].finishedAt.value() + delay) {
                return runs[i].id;
            }
        }
        return {};
    }

private Q_SLOTS:
    void aGroupKeepsItsLimitAndEveryJobGetsTurns() {
        const QStringList names{"j1", "j2", "j3", "j4", "j5"};
        QString jobs = "[defaults]\nschedule = '@every 100ms'\ngroup = { name = 'g', limit = 2 }\n";
        for (const QString& name : names) {
            jobs += job(name, "", amongTwo);
        }
        Cluster cluster(jobs);
        cluster.startNodes(3, {.arguments = {"--slots", "1"}});
        awaitMoreStarts(cluster, names, 4);
        cluster.redis().call({"FLUSHALL"});
        awaitMoreStarts(cluster, names, 4);
        QCOMPARE(cluster.lines("third"), QStringList());
    }

    void aPlaceIsHeldThroughAWipeAndFreedByItsNodesDeath() {
        Cluster cluster(job("holds", "group.name = 'g'", waitForGo) + job("waits", "group.name = 'g'"));
        cluster.startNodes(2);
        cluster.trigger("holds");
        const Start holder = awaitStarts(cluster, "holds").at(0);
        cluster.redis().call({"FLUSHALL"});
        EVENTUALLY(!cluster.jobField("waits", "digest").isEmpty() && cluster.nodes().size() == 2);
        cluster.awaitHeartbeats({"a", "b"}, 1s);
        cluster.trigger("waits");
        cluster.awaitHeartbeats({"a", "b"}, 1500ms);
        QVERIFY(starts(cluster, "waits").empty());
        cluster.node(holder.node).signal(SIGKILL);
        QVERIFY(awaitStarts(cluster, "waits").at(0).node != holder.node);
    }

    void aDelayCountsFromTheEndOnAnyNode() {
        Cluster cluster(job("poll", "schedule = '@delay 200ms'", noteStart + "; sleep 0.3"));
        cluster.startNodes(2);
        const QString first = awaitStarts(cluster, "poll", 3).back().node;
        QCOMPARE(cluster.node(first).stop(), 0);
        awaitMoreStarts(cluster, {"poll"}, 3);
        QVERIFY(starts(cluster, "poll").back().node != first);
        const std::vector<Run> runs = cluster.records("poll");
        QVERIFY(std::ranges::all_of(runs, [](const Run& run) { return run.outcome == Outcome::Succeeded; }));
        QCOMPARE(earlyStart(runs, 200ms), "");
    }

    void aDelayGoesOnAfterAWipeAndAfterItsNodeDies() {
        Cluster cluster(job("poll", "schedule = '@delay 200ms'", noteStart + "; sleep 0.2"));
        cluster.startNodes(2);
        awaitStarts(cluster, "poll");
        // Long enough for the node that does not run it to have scanned the cursors.
        cluster.awaitHeartbeats({"a", "b"}, 1500ms);
        cluster.redis().call({"FLUSHALL"});
        awaitMoreStarts(cluster, {"poll"}, 3);
        cluster.node(starts(cluster, "poll").back().node).signal(SIGKILL);
        awaitMoreStarts(cluster, {"poll"}, 3);
        QCOMPARE(repeatedStart(cluster, "poll"), "");
    }

    void aWipeDoesNotCutADelayShort() {
        Cluster cluster(job("poll", "schedule = '@delay 1h'", "sleep 0.2"));
        cluster.startNode("a");
        const Instant end = cluster.awaitRecords("poll", Outcome::Succeeded).at(0).finishedAt.value();
        cluster.redis().call({"FLUSHALL"});
        const QByteArrayList askCursor{"ZSCORE", cluster.store().keys().cursors(), "poll"};
        EVENTUALLY(!cluster.redis().call(askCursor).isNil());
        QVERIFY(fromEpochMs(cluster.redis().call(askCursor).number()) >= end + 1h);
    }
};

SOLOCRON_TEST(GroupsAndDelaysTest)

} // namespace solocron::test

#include "groups_and_delays_test.moc"
