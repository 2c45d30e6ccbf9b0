#include "app/cli/terminal.h"

namespace solocron::test {

/// Keyed and delayed runs in a namespace that has a node of the last release.
class DemandsBesideTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theyWaitOnlyWhereTheOlderNodeCouldRunThem() {
        if (lastReleaseProgram().isEmpty()) {
            QSKIP(noLastRelease);
        }
        const QString shared =
            "jobs.shared = { command = '[ $SOLOCRON_ATTEMPT = 2 ]', retries = 1, retry_delay = '50ms' }\n";
        Cluster cluster(shared + "jobs.own = { command = 'true', params.n = {} }");
        cluster.write("old.toml", shared);
        cluster.startNode("old", {.jobs = "old.toml", .program = lastReleaseProgram()});
        cluster.startNode("new");
        const Terminal solocron{cluster.url()};

        QVERIFY(solocron("trigger shared --key k").gave(0, "upgrade or stop old"));
        QVERIFY(solocron("trigger own --param n=1 --in 100ms --key k --wait").gave(0));
        QVERIFY(solocron("trigger shared --wait").gave(0));
        QVERIFY(solocron("why shared").gave(0, "upgrade or stop old"));
        QVERIFY(Invocation(cluster.url(), {"runs", "--json"}, lastReleaseProgram()).finish().gave(0));
        QCOMPARE(cluster.records("shared").size(), 2);

        QCOMPARE(cluster.node("old").stop(), 0);
        const Run run = cluster.awaitRecords("shared", Outcome::Succeeded, 2).at(0);
        QVERIFY(run.key == "k" && run.attempt == 2);
    }
};

SOLOCRON_TEST(DemandsBesideTest)

} // namespace solocron::test

#include "demands_beside_test.moc"
