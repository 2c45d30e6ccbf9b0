#include "core/node/scenes.h"
#include "schedule/duration.h"

namespace solocron::test {

class FiringsTest : public QObject {
    Q_OBJECT

    /// Only the wall clock moves, by what the file says.
    static NodeSetup withClockFrom(const Cluster& cluster, const QString& file, const QString& offset) {
        cluster.write(file, offset + '\n');
        return {.environment = {{"LD_PRELOAD", FAKETIME_LIBRARY},
                                {"FAKETIME_TIMESTAMP_FILE", cluster.path(file)},
                                {"FAKETIME_NO_CACHE", "1"},
                                {"FAKETIME_DONT_FAKE_MONOTONIC", "1"},
                                {"ASAN_OPTIONS", "verify_asan_link_order=0"},
                                {"TZ", "Asia/Kathmandu"}}};
    }

private Q_SLOTS:
    void threeNodesWithClocksMinutesApartStartEachFiringOnceAndNoneEarly() {
        QStringList names;
        QString jobs = "[defaults]\nschedule = '* * * * * *'\n";
        for (int i = 0; i < 30; ++i) {
            names.append(QString("job%1").arg(i));
            jobs += job(names.last(), "",
                        noteStart + "; env -u LD_PRELOAD date +%s%3N >> $DIR/$SOLOCRON_JOB.times");
        }
        Cluster cluster(jobs);
        cluster.startNode("a", withClockFrom(cluster, "a.clock", "+0"));
        cluster.startNode("b", withClockFrom(cluster, "b.clock", "+7m"));
        cluster.startNode("c", withClockFrom(cluster, "c.clock", "-3m"));
        EVENTUALLY(cluster.nodeRecord("b")->clockOffset > 6min &&
                   cluster.nodeRecord("c")->clockOffset < -2min);
        awaitMoreStarts(cluster, names, 3);
        cluster.write("a.clock", "+3h\n");
        EVENTUALLY(cluster.nodeRecord("a")->clockOffset > 2h);
        cluster.write("a.clock", "+0\n");
        awaitMoreStarts(cluster, names, 2);
        cluster.stopNodes();

        QSet<QString> nodes;
        for (const QString& name : names) {
            QCOMPARE(repeatedStart(cluster, name), "");
            QCOMPARE(unaccounted(cluster.records(name), 1s), "");
            const std::vector<Start> started = starts(cluster, name);
            const QStringList times = cluster.lines(name + ".times");
            QCOMPARE(started.size(), cluster.records(name, Outcome::Succeeded).size());
            for (size_t i = 0; i < started.size(); ++i) {
                QVERIFY(fromEpochMs(times.at(qsizetype(i)).toLongLong()) >=
                        parseInstant(started[i].scheduledAt));
                nodes.insert(started[i].node);
            }
        }
        QCOMPARE(nodes.size(), 3);
    }

    void aRunTenTimesItsLeaseNeverOverlapsAndLeavesOneSkippedRecord() {
        Cluster cluster(job("long", "schedule = '@every 500ms'\nlease = '1s'", waitForGo));
        cluster.startNodes(3);
        EVENTUALLY(cluster.awaitRecords("long", Outcome::Skipped).back().count >= 20);
        QCOMPARE(starts(cluster, "long").size(), 1U);
        cluster.write("go", "");
        const Run first = cluster.awaitRecords("long", Outcome::Succeeded).front();
        QVERIFY(*first.finishedAt - *first.startedAt >= 9s);
        cluster.stopNodes();
        const std::vector<Run> records = cluster.records("long");
        QCOMPARE(records.at(1).reason, "the previous run was still going");
        QVERIFY(records.at(1).count >= 20);
        QCOMPARE(unaccounted(records, 500ms), "");
    }

    void theOnlyNodeFrozenOverAFiringRunsItLate() {
        Cluster cluster("");
        const Instant due = std::chrono::ceil<std::chrono::seconds>(cluster.now()) + 3s;
        cluster.write("jobs.toml", job("once", "schedule = '@at " + formatScheduled(due) + "'"));
        cluster.startNode("a").signal(SIGSTOP);
        EVENTUALLY(cluster.now() > due + 1s);
        cluster.node("a").signal(SIGCONT);
        const Run run = cluster.awaitRecords("once", Outcome::Succeeded).front();
        QCOMPARE(run.scheduledAt, due);
        QVERIFY(*run.startedAt > due + 1s);
        QCOMPARE(cluster.records("once").size(), 1U);
    }

    void anotherNodeStepsInForAFrozenOne() {
        Cluster cluster(job("tick", "schedule = '@every 300ms'"));
        cluster.startNodes(2);
        awaitMoreStarts(cluster, {"tick"}, 3);
        const QString preferred = starts(cluster, "tick").back().node;
        cluster.node(preferred).signal(SIGSTOP);
        cluster.redis().call({"DEL", cluster.store().keys().lease("tick")});
        EVENTUALLY(starts(cluster, "tick").back().node != preferred);
        cluster.node(preferred).signal(SIGCONT);
        EVENTUALLY(starts(cluster, "tick").back().node == preferred);
        QCOMPARE(repeatedStart(cluster, "tick"), "");
    }

    void twoNamespacesEachRunTheirOwnJobOfOneName() {
        RedisServer server;
        Cluster one(job("same", "schedule = '@every 300ms'"), &server, "one");
        Cluster two(job("same", "schedule = '@every 300ms'"), &server, "two");
        one.startNode("a");
        two.startNode("a");
        blockOn(one.operations().pause({"same"}, {}, ""));
        one.awaitRecords("same", Outcome::Skipped);
        awaitMoreStarts(two, {"same"}, 2);
        QVERIFY(two.records("same", Outcome::Skipped).size() <= two.records("same").size() - 2);
        QVERIFY(!two.node("a").log().contains("paused"));
    }

    void outcomesAndOutputAreRecorded() {
        Cluster cluster(job("fails", "", "echo out; echo err >&2; exit 3") +
                        job("slow", "timeout = '200ms'", "sleep 60") +
                        job("talks", "", "echo so far; " + waitForGo) +
                        job("quiet", "output = 'none'", "echo hush"));
        cluster.startNode("a");
        for (const char* name : {"fails", "slow", "talks", "quiet"}) {
            cluster.trigger(name);
        }
        const Run failed = cluster.awaitRecords("fails", Outcome::Failed).front();
        QCOMPARE(failed.exitCode, 3);
        QCOMPARE(failed.cause, Cause::Trigger);
        QCOMPARE(cluster.output(failed.id), "out\nerr\n");
        cluster.awaitRecords("slow", Outcome::TimedOut);
        const Run going = cluster.awaitRunning("talks");
        EVENTUALLY(cluster.output(going.id) == "so far\n");
        QCOMPARE(cluster.output(cluster.awaitRecords("quiet", Outcome::Succeeded).front().id), "");
    }

    void historyShrinksWithKeepRunsAndKeepsFailures() {
        const QString command = "echo hello; [ -e $DIR/good ]";
        Cluster cluster(job("tick", "schedule = '@every 100ms'", command));
        cluster.startNode("a");
        cluster.awaitRecords("tick", Outcome::Failed, 4);
        cluster.write("good", "");
        const Run oldest = cluster.awaitRecords("tick", Outcome::Succeeded, 6).front();
        cluster.write("jobs.toml", job("tick", "keep_runs = 2", command));
        EVENTUALLY(cluster.records("tick", Outcome::Succeeded).size() == 2);
        QCOMPARE(cluster.output(oldest.id), "");
        QCOMPARE(cluster.output(cluster.records("tick", Outcome::Succeeded).back().id), "hello\n");
        QVERIFY(cluster.records("tick", Outcome::Failed).size() >= 4);
    }

    void aLockHeldByAnotherProgramSkipsFiringsInOneRecordAndIsNotTouched() {
        Cluster cluster(job("guarded",
                            "schedule = '@every 300ms'\nlock = { key = 'shared', db = 2, value = 'v' }",
                            waitForGo));
        cluster.redis().call({"SET", "shared", "theirs"}, 2);
        cluster.startNodes(2);
        EVENTUALLY(cluster.awaitRecords("guarded", Outcome::Skipped).back().count >= 3);
        QCOMPARE(cluster.records("guarded", Outcome::Skipped).back().reason,
                 "the lock shared was held with no expiry");
        QCOMPARE(cluster.redis().call({"TTL", "shared"}, 2).number(), -1);
        QVERIFY(starts(cluster, "guarded").empty());

        cluster.redis().call({"DEL", "shared"}, 2);
        const Start start = awaitStarts(cluster, "guarded").front();
        QCOMPARE(cluster.redis().call({"GET", "shared"}, 2).text(),
                 QString("v@solocron/%1/guarded/%2").arg(start.node).arg(start.token));
        cluster.redis().call({"SET", "shared", "theirs again"}, 2);
        QCOMPARE(cluster.awaitRecords("guarded", Outcome::Lost).front().reason, "it lost the lock shared");
        QCOMPARE(cluster.redis().call({"GET", "shared"}, 2).text(), "theirs again");
    }
};

SOLOCRON_TEST(FiringsTest)

} // namespace solocron::test

#include "firings_test.moc"
