#include "app/cli/terminal.h"
#include "core/node/scenes.h"

namespace solocron::test {

/// The last release's scripts know nothing of groups and @delay, yet they end runs and fill queues of such
/// jobs.
class GroupsBesideTest : public QObject {
    Q_OBJECT

    static inline const QString group = "group.name = 'g'\n";

private Q_SLOTS:
    void init() {
        if (lastReleaseProgram().isEmpty()) {
            QSKIP(noLastRelease);
        }
    }

    void anOlderNodesRunKeepsAPlaceAndWhatItQueuesWaits() {
        const QString leader = job("leader", "");
        Cluster cluster(job("holds", group + "description = 'new'", waitForGo) +
                        job("follows", group + "after = ['leader']"));
        cluster.write("old.toml", leader + job("holds", "", waitForGo));
        cluster.startNode("old", {.jobs = "old.toml", .program = lastReleaseProgram()});
        cluster.trigger("holds");
        awaitStarts(cluster, "holds");
        cluster.startNode("new");
        QVERIFY(Invocation(cluster.url(), {"trigger", "leader", "--wait"}, lastReleaseProgram())
                    .finish()
                    .gave(0));
        cluster.awaitHeartbeats({"new"}, 1500ms);
        QVERIFY(cluster.queued("follows").size() == 1 && starts(cluster, "follows").empty());
        cluster.write("go", "");
        cluster.awaitRecords("follows", Outcome::Succeeded);
    }

    void aRunThatAnOlderNodeGivesUpFreesItsPlaceAndItsDelayGoesOn() {
        Cluster cluster(job("poll", group + "schedule = '@delay 200ms'\nlease = '1s'", waitForGo));
        cluster.write("old.toml", job("other", ""));
        cluster.startNode("old", {.jobs = "old.toml", .program = lastReleaseProgram()});
        NodeProcess& frozen = cluster.startNode("a");
        awaitStarts(cluster, "poll");
        frozen.signal(SIGSTOP);
        cluster.awaitRecords("poll", Outcome::Lost);
        cluster.write("go", "");
        cluster.startNode("b");
        QCOMPARE(cluster.awaitRecords("poll", Outcome::Succeeded, 2).back().node, "b");
        frozen.kill();
    }
};

SOLOCRON_TEST(GroupsBesideTest)

} // namespace solocron::test

#include "groups_beside_test.moc"
