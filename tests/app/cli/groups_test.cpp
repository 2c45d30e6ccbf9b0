#include "app/cli/terminal.h"

namespace solocron::test {

/// What the commands say of groups, @delay and shift.
class GroupsTest : public QObject {
    Q_OBJECT

    static QString held(const QString& name, const QString& keys) {
        return "[jobs." + name + "]\ncommand = '" + untilGo + "'\n" + keys + '\n';
    }

    static QJsonObject listed(const Terminal& solocron, const QString& job) {
        return solocron("jobs --json").item("name", job);
    }

    static qint64 skippedFirings(Cluster& cluster, const QString& job) {
        qint64 count = 0;
        for (const Run& record : cluster.records(job, Outcome::Skipped)) {
            count += record.count;
        }
        return count;
    }

private Q_SLOTS:
    void whyAndLocksNameTheHolderAndThoseWhoWaitAreWell() {
        const QString group = "group.name = 'warehouse'\n";
        const QString first = held("load", group) + held("export", group);
        Cluster cluster(first);
        const Terminal solocron{cluster.url()};
        cluster.startNode("a");
        QCOMPARE(solocron("locks --json").json(), QJsonArray());
        cluster.trigger("load");
        const Run holder = cluster.awaitRunning("load");
        cluster.trigger("export");
        cluster.write("jobs.toml", first + held("often", group + "schedule = '@every 100ms'"));
        EVENTUALLY(skippedFirings(cluster, "often") > 12);

        const Result why = solocron("why often");
        QVERIFY(
            why.gave(0, "group warehouse, with a limit of 1, is held by load (run " + holder.id + " on a,"));
        QVERIFY(why.gave(0, "in line behind export"));
        QVERIFY(solocron("locks").gave(0, "1 of 1 taken; waiting: export and often"));
        const QJsonObject shown = solocron("locks --json").item("kind", "group")["group"].toObject();
        QCOMPARE(shown["holders"][0]["run"], holder.id);
        QCOMPARE(listed(solocron, "often")["health"], "ok");
        QVERIFY(solocron("status").gave(0));
        QVERIFY(solocron("unlock solocron:{default}:group:warehouse --if-value x --force")
                    .gave(2, "cancel the run"));

        QVERIFY(solocron("cancel export").gave(0));
        QVERIFY(solocron("locks").gave(0, "waiting: often"));
    }

    void aJobIsStuckOnceSlowRunsHaveEveryPlace() {
        const QString group = "group = { name = 'g', limit = 2 }\n";
        Cluster cluster(held("hangs", group + "slow_after = '100ms'\noverlap = 'allow'") +
                        held("works", group) + held("waits", group));
        const Terminal solocron{cluster.url()};
        cluster.startNode("a");
        for (const char* name : {"hangs", "works", "hangs", "waits"}) {
            cluster.trigger(name);
        }
        cluster.awaitRunning("works");
        EVENTUALLY(listed(solocron, "hangs")["health"] == "slow");
        QCOMPARE(listed(solocron, "waits")["health"], "ok");
        QVERIFY(solocron("cancel works").gave(0));
        EVENTUALLY(listed(solocron, "waits")["health"] == "stuck");
        QVERIFY(solocron("status").gave(1, "`solocron cancel hangs --run "));
        QVERIFY(solocron("cancel hangs").gave(0));
        EVENTUALLY(listed(solocron, "waits")["health"] == "ok");
    }

    void aDelayJobIsWellWhileItRestsOrRunsAndStuckIfItHangs() {
        Cluster cluster("[jobs.rests]\ncommand = 'true'\nschedule = '@delay 1h'\n" +
                        held("runs", "schedule = '@delay 100ms'\nslow_after = '1h'") +
                        held("hangs", "schedule = '@delay 100ms'\nslow_after = '200ms'"));
        const Terminal solocron{cluster.url()};
        cluster.startNode("a");
        const Run rested = cluster.awaitRecords("rests", Outcome::Succeeded).at(0);
        const Run going = cluster.awaitRunning("runs");
        EVENTUALLY(listed(solocron, "hangs")["health"] == "stuck");
        QCOMPARE(listed(solocron, "runs")["health"], "ok");
        QCOMPARE(listed(solocron, "rests")["health"], "ok");
        QCOMPARE(listed(solocron, "rests")["next_at"], formatScheduled(rested.finishedAt.value() + 1h));
        QVERIFY(solocron("why runs").gave(0, "100ms after run " + going.id + " on a has ended"));
        QVERIFY(solocron("backfill rests --from 2026-01-01T00:00:00Z --to 2026-01-02T00:00:00Z")
                    .gave(1, "no set times"));
    }

    void nextAppliesAllOfAJobsKeys() {
        const Cluster cluster(
            "[jobs.invoices]\ncommand = 'true'\nschedule = '0 0 18 L * ?'\nzone = 'America/New_York'\n"
            "exclude = ['* * * * SAT,SUN', '2027-05-31']\nshift = 'before'\n"
            "[jobs.poll]\ncommand = 'true'\nschedule = '@delay 30s'\n");
        const auto next = [&](const QString& words) {
            return Terminal()("next " + words + " --after 2027-05-01T00:00:00Z --count 2 --jobs " +
                              cluster.path("jobs.toml"));
        };
        QVERIFY(next("invoices").gave(0, "2027-05-28T22:00:00Z  Fri 28 May 2027 18:00:00"));
        QCOMPARE(next("poll --json").json(), QJsonArray({"2027-05-01T00:00:00Z", "2027-05-01T00:00:30Z"}));
        QVERIFY(next("invoice").gave(2, "did you mean \"invoices\""));
        QVERIFY(next("invoices --zone UTC").gave(2, "--zone"));
    }
};

SOLOCRON_TEST(GroupsTest)

} // namespace solocron::test

#include "groups_test.moc"
