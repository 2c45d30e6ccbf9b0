#include "core/notify/hooks.h"

namespace solocron::test {

class ClusterTargetsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theClusterHearsWhenTheOnlyNodeOfAJobDiesAndNotWhenANodeStops() {
        HttpServer hook;
        const QString shared = "[cluster]\nnotify = { url = '${HOOK}/ops' }\n";
        Cluster cluster(shared + job("tick",
                                     "schedule = '@every 200ms'\noverdue_after = '5s'\n"
                                     "notify = { url = '${HOOK}/own', on = ['overdue', 'recovered'] }"));
        cluster.write("none.toml", shared);
        cluster.startNode("watcher", withHook(hook, "none.toml"));
        cluster.startNode("leaver", withHook(hook, "none.toml")).stop();
        cluster.startNode("only", withHook(hook));
        cluster.awaitRecords("tick", Outcome::Succeeded);
        cluster.node("only").kill();
        const auto heard = [&] {
            QStringList alerts = alertsAt(hook, "/ops").split(", ");
            alerts.sort();
            return alerts.join(", ");
        };
        EVENTUALLY(heard() == "only node_silent, tick overdue");
        cluster.startNode("only", withHook(hook));
        EVENTUALLY(heard() == "only node_silent, only recovered, tick overdue, tick recovered");
        QCOMPARE(alertsAt(hook, "/own"), "");
    }
};

SOLOCRON_TEST(ClusterTargetsTest)

} // namespace solocron::test

#include "cluster_targets_test.moc"
