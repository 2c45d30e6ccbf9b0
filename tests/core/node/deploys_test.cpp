#include "core/node/scenes.h"

#include <QDir>

namespace solocron::test {

class DeploysTest : public QObject {
    Q_OBJECT

    static QString version(const QString& name) {
        return job("tick", "schedule = '@every 200ms'", noteStart + "; echo " + name + " >> $DIR/versions");
    }

    /// Waits for a run of this version, and says whether the next few were all of it too.
    static bool staysInForce(Cluster& cluster, const QString& name) {
        await(name + " to run", [&] { return cluster.lines("versions").endsWith(name); });
        const qsizetype since = cluster.lines("versions").size();
        awaitMoreStarts(cluster, {"tick"}, 6);
        const QStringList later = cluster.lines("versions").mid(since);
        return later.count(name) == later.size();
    }

    static QString definitionOf(Cluster& cluster, const QString& job) {
        return cluster.redis().call({"HGET", cluster.store().keys().job(job), "definition"}).text();
    }

    static bool isRetired(Cluster& cluster, const QString& job) {
        return cluster.redis().call({"HEXISTS", cluster.store().keys().job(job), "retired"}).number() == 1;
    }

private Q_SLOTS:
    void oneDefinitionIsInForceThroughADeployAStaleRestartAndARollback() {
        Cluster cluster(version("old"));
        cluster.write("new.toml", version("new"));
        cluster.startNodes(2);
        QVERIFY(staysInForce(cluster, "old"));
        cluster.startNode("c", {.jobs = "new.toml"});
        QVERIFY(staysInForce(cluster, "new"));

        const qsizetype since = cluster.lines("versions").size();
        cluster.node("a").stop();
        cluster.startNode("a");
        QVERIFY(staysInForce(cluster, "new"));
        QVERIFY(!cluster.lines("versions").mid(since).contains("old"));

        cluster.node("c").stop();
        QVERIFY(staysInForce(cluster, "old"));
        cluster.stopNodes();
        QCOMPARE(repeatedStart(cluster, "tick"), "");
        QCOMPARE(unaccounted(cluster.records("tick"), 200ms), "");
    }

    void theNewerDefinitionIsBackInForceWithItsNodeEvenIfNothingFires() {
        Cluster cluster(job("work", "description = 'old'"));
        cluster.write("new.toml", job("work", "description = 'new'"));
        cluster.startNode("a");
        cluster.startNode("b", {.jobs = "new.toml"});
        for (const bool drained : {true, false, true}) {
            blockOn(cluster.operations().setDrained("b", drained));
            EVENTUALLY(definitionOf(cluster, "work").contains(drained ? "old" : "new"));
        }
    }

    void aNewerNodeThatCameAndWentUnseenLeavesTheOldDefinitionsInForce() {
        // More than one heartbeat tells of.
        QStringList names;
        QString oldJobs;
        while (names.size() < 1100) {
            names += "work" + QString::number(names.size());
            oldJobs += job(names.last(), "description = 'old'");
        }
        Cluster cluster(oldJobs);
        cluster.write("new.toml", oldJobs.replace("'old'", "'new'"));
        const auto allAre = [&](const QString& version) {
            return std::ranges::all_of(
                names, [&](const QString& name) { return definitionOf(cluster, name).contains(version); });
        };
        cluster.startNode("a");
        cluster.node("a").signal(SIGSTOP);
        cluster.startNode("b", {.jobs = "new.toml"});
        QVERIFY(allAre("new"));
        cluster.node("b").stop();
        cluster.node("a").signal(SIGCONT);
        EVENTUALLY(allAre("old"));
    }

    void aNodeThatWasDrainedAndUndrainedUnawaresPutsItsDefinitionBack() {
        Cluster cluster(job("work", "description = 'old'"));
        cluster.write("new.toml", job("work", "description = 'new'"));
        cluster.startNode("a");
        cluster.startNode("b", {.jobs = "new.toml"});
        cluster.node("b").signal(SIGSTOP);
        blockOn(cluster.operations().setDrained("b", true));
        EVENTUALLY(definitionOf(cluster, "work").contains("old"));
        blockOn(cluster.operations().setDrained("b", false));
        cluster.node("b").signal(SIGCONT);
        EVENTUALLY(definitionOf(cluster, "work").contains("new"));
    }

    void ranksSurviveAWipe() {
        Cluster cluster(version("old"));
        cluster.write("new.toml", version("new"));
        cluster.startNode("a");
        cluster.startNode("b", {.jobs = "new.toml"});
        cluster.node("a").signal(SIGSTOP);
        cluster.redis().call({"FLUSHALL"});
        EVENTUALLY(cluster.node("b").log().contains("put back this node's"));
        cluster.node("a").signal(SIGCONT);
        EVENTUALLY(cluster.node("a").log().contains("put back this node's"));
        QVERIFY(staysInForce(cluster, "new"));
    }

    void anInvalidFileKeepsTheOldJobsAndShowsInTheNodesRecord() {
        Cluster cluster(version("old"));
        cluster.startNode("a");
        cluster.write("jobs.toml", version("new") + "timeout = 'soon'\n");
        EVENTUALLY(cluster.nodeRecord("a")->error.contains("jobs.toml:4"));
        QVERIFY(staysInForce(cluster, "old"));
        cluster.write("jobs.toml", version("new"));
        QVERIFY(staysInForce(cluster, "new"));
        EVENTUALLY(cluster.nodeRecord("a")->error.isEmpty());
    }

    void reloadsOnSighupAndWhenALinkIsSwappedAsKubernetesDoes() {
        Cluster cluster("");
        for (const QString name : {"old", "new"}) {
            QDir().mkpath(cluster.path("mount/.." + name));
            cluster.write("mount/.." + name + "/jobs.toml", version(name));
        }
        QVERIFY(QFile::link("..old", cluster.path("mount/..data")));
        QVERIFY(QFile::link("..data/jobs.toml", cluster.path("mount/jobs.toml")));
        NodeProcess& node = cluster.startNode("a", {.jobs = "mount"});
        node.signal(SIGHUP);
        EVENTUALLY(node.log().count("loaded jobs") == 2);

        QVERIFY(QFile::link("..new", cluster.path("mount/..next")));
        QCOMPARE(
            std::rename(qPrintable(cluster.path("mount/..next")), qPrintable(cluster.path("mount/..data"))),
            0);
        QVERIFY(staysInForce(cluster, "new"));
    }

    void aJobThatIsForgottenWhileItsNodeIsSilentComesBackWithIt() {
        Cluster cluster(job("work", ""));
        cluster.startNode("a").signal(SIGSTOP);
        EVENTUALLY(!cluster.nodeRecord("a")->isHeard(cluster.now()));
        blockOn(cluster.operations().forget("work"));
        cluster.node("a").signal(SIGCONT);
        EVENTUALLY(cluster.redis().call({"SISMEMBER", cluster.store().keys().jobs(), "work"}).number() == 1);
        cluster.trigger("work");
        cluster.awaitRecords("work", Outcome::Succeeded);
    }

    void aNodeThatHandsOverItsNameExitsOnceItsRunsHaveEnded() {
        Cluster cluster(job("long", "", waitForGo));
        NodeProcess& old = cluster.startNode("a");
        cluster.trigger("long");
        awaitStarts(cluster, "long");
        NodeProcess& next = cluster.startNode("a", {.wait = false});
        EVENTUALLY(next.log().contains("another live node has this name"));
        old.signal(SIGTERM);
        EVENTUALLY(next.log().contains("ready to claim"));
        cluster.write("go", "");
        QCOMPARE(old.wait(), 0);
        QVERIFY(!old.log().contains(" error "));
        const redis::Reply events =
            cluster.redis().call({"XREVRANGE", cluster.store().keys().events(), "+", "-", "COUNT", "1"});
        QCOMPARE(events[0][1][1].text(), "stop");
        QCOMPARE(cluster.records("long").at(0).outcome, Outcome::Succeeded);
    }

    void aRollbackStandsWhenANodeThatWasDownReturns() {
        Cluster cluster(version("good"));
        cluster.write("b.toml", version("bad"));
        cluster.startNode("a");
        cluster.write("jobs.toml", version("bad"));
        QVERIFY(staysInForce(cluster, "bad"));
        cluster.startNode("b", {.jobs = "b.toml"}).stop();
        cluster.write("jobs.toml", version("good"));
        QVERIFY(staysInForce(cluster, "good"));
        cluster.startNode("b", {.jobs = "b.toml"});
        QVERIFY(definitionOf(cluster, "tick").contains("good"));
        QVERIFY(staysInForce(cluster, "good"));
        cluster.write("jobs.toml", version("bad"));
        QVERIFY(staysInForce(cluster, "bad"));
    }

    void aFileThatIsEmptyForAMomentLosesNoFiringAndNoQueue() {
        const QString jobs = version("old") + job("flaky", "retries = 1\nretry_delay = '1h'", "false");
        Cluster cluster(jobs);
        cluster.startNode("a");
        cluster.trigger("flaky");
        EVENTUALLY(cluster.records("flaky").size() == 1);
        cluster.awaitRecords("tick", Outcome::Succeeded);
        cluster.write("jobs.toml", "");
        EVENTUALLY(isRetired(cluster, "tick"));
        cluster.write("jobs.toml", jobs);
        EVENTUALLY(!isRetired(cluster, "tick"));
        awaitMoreStarts(cluster, {"tick"}, 3);
        cluster.stopNodes();
        QCOMPARE(unaccounted(cluster.records("tick"), 200ms), "");
        QCOMPARE(cluster.queued("flaky").size(), 1U);
    }

    void aReloadReadsNoTableAndLeavesNoMetricsOfRemovedJobs() {
        Cluster cluster(version("old") + job("kept", ""));
        cluster.write("b.toml", version("old") + job("kept", ""));
        cluster.redis().call({"CONFIG", "SET", "slowlog-max-len", "1000000"});
        cluster.redis().call({"CONFIG", "SET", "slowlog-log-slower-than", "0"});
        const auto tableScans = [&cluster] {
            const redis::Reply log = cluster.redis().call({"SLOWLOG", "GET", "1000000"});
            return std::ranges::count_if(log.items, [](const redis::Reply& entry) {
                return entry[3][0].bytes == "HSCAN" && entry[3][1].bytes.contains(":table:");
            });
        };
        NodeProcess& a = cluster.startNode("a", {.arguments = {"--listen", "127.0.0.1:0"}});
        cluster.awaitRecords("tick", Outcome::Succeeded);
        cluster.startNode("b", {.jobs = "b.toml"});
        cluster.awaitHeartbeats({"a", "b"}, 1ms);
        QVERIFY(a.get("/metrics").contains("job_name=\"tick\""));
        const auto scans = tableScans();
        for (const char* file : {"jobs.toml", "b.toml"}) {
            cluster.write(file, job("kept", ""));
            const QString node = file[0] == 'b' ? "b" : "a";
            EVENTUALLY(cluster.redis().call({"HLEN", cluster.store().keys().table(node)}).number() == 1);
            cluster.awaitHeartbeats({"a", "b"}, 1ms);
        }
        QCOMPARE(tableScans(), scans);
        QVERIFY(scans > 0 && !a.get("/metrics").contains("job_name=\"tick\""));
    }

    void aNodeThatIsForgottenWhileItIsSilentBringsItsJobsBack() {
        Cluster cluster(job("work", ""));
        cluster.startNode("a").signal(SIGSTOP);
        EVENTUALLY(!cluster.nodeRecord("a")->isHeard(cluster.now()));
        blockOn(cluster.operations().forgetNode("a"));
        QVERIFY(isRetired(cluster, "work"));
        cluster.node("a").signal(SIGCONT);
        EVENTUALLY(!isRetired(cluster, "work"));
    }

    void aJobIsRetiredOnlyOnceEveryNodeHasDroppedIt() {
        Cluster cluster(version("old") + job("other", ""));
        cluster.startNodes(2);
        cluster.awaitRecords("tick", Outcome::Succeeded);
        QVERIFY_THROWS_EXCEPTION(store::Refusal, blockOn(cluster.operations().forget("tick")));
        cluster.node("b").stop();
        cluster.write("jobs.toml", job("other", ""));
        EVENTUALLY(cluster.redis().call({"HLEN", cluster.store().keys().table("a")}).number() == 1);
        QVERIFY(!isRetired(cluster, "tick"));
        cluster.startNode("b");
        QVERIFY(isRetired(cluster, "tick"));

        EVENTUALLY(cluster.running("tick").empty());
        blockOn(cluster.operations().forget("tick"));
        QCOMPARE(cluster.redis().call({"KEYS", "*tick*"}).items.size(), 0U);
    }
};

SOLOCRON_TEST(DeploysTest)

} // namespace solocron::test

#include "deploys_test.moc"
