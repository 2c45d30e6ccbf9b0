#include "app/cli/terminal.h"

namespace solocron::test {

class RolesTest : public QObject {
    Q_OBJECT

    /// Makes the user from the printed line, as the notice says to, and gives its URL.
    static QString addRole(RedisServer& redis, const QString& role) {
        const QByteArray name = "solocron-" + role.toUtf8();
        const QString url = redis.addUser(name, "secret", "~none");
        redis.call((Terminal()("doctor --print-acl " + role).out.trimmed().toUtf8() + " ~task:* >secret")
                       .split(' '));
        return url;
    }

private Q_SLOTS:
    void eachRoleCanDoItsWorkAndNoMore() {
        Cluster cluster(QString(R"(
            jobs.report = { command = "echo fine", lock = { key = "task:report", db = 2, hold = "1h" } }
            jobs.slow = { command = "%1", schedule = "0 0 1 1 *", shards = 2 }
        )")
                            .arg(untilGo));
        RedisServer& redis = cluster.redis();
        const Terminal viewer{addRole(redis, "viewer")};
        const Terminal acting{addRole(redis, "operator")};
        const Terminal asNode{addRole(redis, "node")};
        cluster.startNode("alpha", {.url = asNode.url});

        QVERIFY(acting("trigger report --wait").gave(0, "fine"));
        for (const char* line : {"trigger slow", "pause slow", "resume slow", "drain alpha", "undrain alpha",
                                 "backfill slow --from 400d --to now --no-wait", "cancel slow"}) {
            QVERIFY(acting(line).gave(0));
        }
        for (const char* line : {"jobs", "nodes", "runs", "logs report", "why report", "events"}) {
            QVERIFY(viewer(line).gave(0));
        }
        const QString value =
            viewer("locks --json --match task:* --db 2").item("key", "task:report")["value"].toString();
        QVERIFY(value.contains("alpha"));
        QCOMPARE(redis.call({"ACL", "LOG"}).items.size(), 0);

        QVERIFY(viewer("doctor").gave(0, "can only view"));
        QCOMPARE(acting("doctor --json").item("check", "permissions")["level"], "ok");
        const QJsonArray events = viewer("events --json").json();
        const QString unlock = "unlock task:report --db 2 --if-value " + value;
        for (const QString& line : QStringList{"trigger report", "pause --all", "resume slow", "cancel slow",
                                               "drain alpha", "forget slow", unlock}) {
            QVERIFY(viewer(line).gave(3, "permission"));
        }
        QCOMPARE(viewer("events --json").json(), events);
        QVERIFY(acting(unlock).gave(0));
        QVERIFY(asNode("jobs --namespace other").gave(3));
    }

    void aLockOutsideTheRolesKeysHidesOnlyItself() {
        Cluster cluster(R"(jobs.report = { command = "true", lock = { key = "private" } })");
        cluster.startNode("alpha");
        const Terminal viewer{addRole(cluster.redis(), "viewer")};
        QVERIFY(viewer("locks").gave(0, "cannot read private"));
        QVERIFY(viewer("why report").gave(0));
    }
};

SOLOCRON_TEST(RolesTest)

} // namespace solocron::test

#include "roles_test.moc"
