#include "app/cli/terminal.h"
#include "core/node/scenes.h"

#include <QDir>

namespace solocron::test {

/// Progress, CPU time and memory, from a real node to the command line.
class CostsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void progressShowsWhileARunGoesAndOutlastsAWipe() {
        Cluster cluster(
            job("export", "", "echo ::progress 3/10 uploading; " + waitForGo + "; echo ::progress 10/10"));
        cluster.startNode("a");
        const Terminal solocron{cluster.url()};
        const auto isShown = [&] {
            const std::vector<Run> running = cluster.running("export");
            return !running.empty() && running[0].progress == RunProgress{3, 10, "uploading"};
        };
        cluster.trigger("export");
        await("the progress", isShown);
        QVERIFY(solocron("runs export").gave(0, "3/10 uploading"));
        const QJsonObject going = solocron("runs export --json").item("outcome", "running");
        QCOMPARE(going["progress"], QJsonObject({{"done", 3}, {"total", 10}, {"text", "uploading"}}));
        QVERIFY(going["duration_ms"].isNull() && going["cpu_ms"].isNull());

        cluster.redis().call({"FLUSHALL"});
        await("the progress to be put back", isShown);

        cluster.write("go", "");
        const Run run = cluster.awaitRecords("export", Outcome::Succeeded).at(0);
        const QJsonObject ended = solocron("runs export --json").item("outcome", "succeeded");
        QCOMPARE(ended["progress"], QJsonObject({{"done", 10}, {"total", 10}, {"text", QJsonValue()}}));
        QCOMPARE(ended["duration_ms"].toInteger(), (*run.finishedAt - *run.startedAt).count());
        QVERIFY(ended["cpu_ms"].isDouble());
        QVERIFY(ended["peak_memory_bytes"].toInteger() > 0);
    }

    void aRunThatPassesItsLimitFailsAndIsRetried() {
        Cluster cluster(job("hog", "memory_limit = '16 mib'\nretries = 1\nretry_delay = '10ms'",
                            "[ $SOLOCRON_ATTEMPT = 2 ] || dd if=/dev/zero bs=40M count=1 | sleep 100"));
        cluster.startNode("a");
        cluster.trigger("hog");
        const Run retry = cluster.awaitRecords("hog", Outcome::Succeeded).at(0);
        const Run first = cluster.records("hog", Outcome::Failed).at(0);
        QCOMPARE(first.reason, "killed for passing its memory_limit of 16MiB");
        QVERIFY(first.cost.peakMemory > 16 << 20);
        QCOMPARE(retry.attempt, 2);
    }

    /// An ordinary folder stands in for the cgroup.
    void doctorSaysHowEachNodeMeasures() {
        Cluster cluster(job("sized", "labels = { host = 'big' }",
                            "cd $DIR/group/run-$SOLOCRON_RUN_ID.* && echo 3221225472 > memory.peak"));
        const Terminal solocron{cluster.url()};
        const QString group = cluster.path("group");
        QVERIFY(QDir().mkdir(group));
        QVERIFY(solocron.run({"node", "--jobs", cluster.path("jobs.toml"), "--cgroup", group})
                    .gave(2, "--cgroup: " + group + " has no memory.peak"));
        QVERIFY(QDir(group).isEmpty());

        cluster.write("group/memory.peak", "0\n");
        cluster.startNode("a", {.arguments = {"--cgroup", group, "--label", "host=big"}});
        cluster.startNode("b", {.arguments = {"--cgroup", "none"}});
        QVERIFY(solocron("doctor").out.contains("measured by cgroup on a; measured by sampling on b"));
        cluster.trigger("sized");
        cluster.awaitRecords("sized", Outcome::Succeeded);
        QVERIFY(solocron("runs sized").gave(0, "3GiB"));
    }
};

SOLOCRON_TEST(CostsTest)

} // namespace solocron::test

#include "costs_test.moc"
