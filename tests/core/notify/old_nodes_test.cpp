#include "core/notify/hooks.h"

namespace solocron::test {

/// Alerts in a namespace that today's nodes share with the last release's.
class OldNodesTest : public QObject {
    Q_OBJECT

    static NodeSetup old(NodeSetup setup) {
        setup.program = lastReleaseProgram();
        return setup;
    }

    static QString flaky() { return job("work", "notify = { url = '${HOOK}/own' }", "[ -e $DIR/good ]"); }

private Q_SLOTS:
    void init() {
        if (lastReleaseProgram().isEmpty()) {
            QSKIP(noLastRelease);
        }
    }

    void eitherReleaseSendsWhatTheOtherRaised() {
        HttpServer hook;
        Cluster cluster(flaky());
        // With no $HOOK, a node cannot send its alert.
        cluster.startNode("a");
        cluster.trigger("work");
        EVENTUALLY(undeliveredIn(cluster).size() == 1);
        cluster.node("a").stop();
        cluster.startNode("a", old(withHook(hook)));
        EVENTUALLY(alertsAt(hook, "/own") == "work failed" && undeliveredIn(cluster).empty());
        cluster.node("a").stop();

        cluster.write("good", "");
        cluster.startNode("a", old({}));
        cluster.trigger("work");
        cluster.awaitRecords("work", Outcome::Succeeded);
        cluster.node("a").stop();
        // It may have taken the alert as it exited, and that would cost 30 s.
        cluster.redis().call({"ZADD", cluster.store().keys().alerts(), "XX", "0", "work"});
        cluster.startNode("a", withHook(hook));
        EVENTUALLY(alertsAt(hook, "/own") == "work failed, work recovered");
    }

    void whatAnOldNodeRaisesForAJobWithSeveralTargetsReachesEach() {
        HttpServer hook;
        Cluster cluster(
            job("work", "overdue_after = '4s'\nnotify = [{ url = '${HOOK}/1' }, { url = '${HOOK}/2' }]"));
        cluster.write("other.toml", job("other", ""));
        cluster.startNode("old", old({.jobs = "other.toml"}));
        cluster.startNode("new", withHook(hook)).stop();
        EVENTUALLY(cluster.jobField("work", "alerted").contains("overdue"));
        cluster.startNode("new", withHook(hook));
        EVENTUALLY(alertsAt(hook, "/1") == "work overdue" && alertsAt(hook, "/2") == "work overdue");
    }
};

SOLOCRON_TEST(OldNodesTest)

} // namespace solocron::test

#include "old_nodes_test.moc"
