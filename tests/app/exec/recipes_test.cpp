#include "app/exec/program.h"
#include "support/main/paths.h"
#include "support/main/suite.h"

namespace solocron::test {

/// `exec` and a job's `lock`, beside another program that uses the same key.
class RecipesTest : public QObject {
    Q_OBJECT

    const QByteArray key_ = "job-lock:default:report";
    const QString lock_ = "--key " + key_ + " --db 2 --hold 0 --busy-exit 75";
    Cluster cluster_{R"(
        [jobs.report]
        command = 'echo ran >>"$DIR/ran"; until rm "$DIR/go" 2>/dev/null; do sleep 0.05; done'
        lock = { key = "job-lock:default:report", db = 2 }
    )"};

    Program startRecipe() {
        const QString script = sourcePath("tests/app/exec/recipe.sh");
        return {cluster_, "sh", {script, cluster_.redis().socketPath(), QTest::currentDataTag(), key_}};
    }

    redis::Reply ask(const char* command) { return cluster_.redis().call({command, key_}, 2); }

    void awaitFreeKey() {
        await("the key to go", [this] { return ask("EXISTS").number() == 0; });
    }

    void verifyExecAndJobStayOut() {
        const qsizetype runsBefore = cluster_.lines("ran").size();
        const size_t skipsBefore = cluster_.records("report", Outcome::Skipped).size();
        const QByteArray value = ask("DUMP").bytes;
        const qint64 timeLeft = ask("PTTL").number();
        QCOMPARE(startExec(cluster_, lock_, {"true"}).finish(), 75);
        cluster_.trigger("report");
        QVERIFY(
            cluster_.awaitRecords("report", Outcome::Skipped, skipsBefore + 1).back().reason.contains(key_));
        QCOMPARE(cluster_.lines("ran").size(), runsBefore);
        QCOMPARE(ask("DUMP").bytes, value);
        const qint64 drop = timeLeft - ask("PTTL").number();
        QVERIFY(timeLeft < 0 ? drop == 0 : drop > 0 && drop < 2 * patienceMs);
    }

private Q_SLOTS:
    void initTestCase() { cluster_.startNode("a"); }

    void excludeEachOther_data() {
        QTest::addColumn<bool>("expires");
        QTest::newRow("lock-and-delete") << false;
        QTest::newRow("lock-and-expire") << true;
        QTest::newRow("shedlock") << true;
        QTest::newRow("redisson") << true;
    }

    void excludeEachOther() {
        QFETCH(bool, expires);
        Program other = startRecipe();
        QCOMPARE(other.line(), "working");
        QCOMPARE(ask("PTTL").number() > 0, expires);
        verifyExecAndJobStayOut();
        if (ask("PERSIST").number() == 1) {
            verifyExecAndJobStayOut();
        }
        other.finish();
        awaitFreeKey();

        Program exec = startExec(cluster_, lock_, shell("echo up; cat"));
        exec.line();
        QCOMPARE(startRecipe().line(), "busy");
        QCOMPARE(exec.finish(), 0);

        const qsizetype runsBefore = cluster_.lines("ran").size();
        cluster_.trigger("report");
        EVENTUALLY(cluster_.lines("ran").size() > runsBefore);
        QCOMPARE(startRecipe().line(), "busy");
        cluster_.write("go", "");
        cluster_.awaitRecords("report", Outcome::Succeeded, runsBefore + 1);
        awaitFreeKey();
    }

    void theExamplesHoldTheirKeys() {
        Cluster cluster("");
        cluster.startNode("a", {.arguments = {"--jobs", sourcePath("resources/examples")}});
        const auto holds = [&](const QString& job, const QByteArray& key, int database) {
            cluster.trigger(job);
            await(key, [&] { return cluster.redis().call({"GET", key}, database).text().contains(job); });
            return cluster.redis().call({"PTTL", key}, database).number();
        };
        QVERIFY(holds("sync-orders", "sync-orders", 0) != -1);
        QVERIFY(holds("method-one", "simpleTask:methodOne", 2) <= 9'000);
        QVERIFY(holds("method-two", "simpleTask:methodTwo", 2) <= 19'000);
        cluster.awaitRecords("method-two", Outcome::Succeeded);
        QCOMPARE(cluster.redis().call({"SETNX", "simpleTask:methodTwo", "1"}, 2).number(), 0);
        QCOMPARE(cluster.redis().call({"EXISTS", "simpleTask:methodOne", "simpleTask:methodTwo"}).number(),
                 0);
    }
};

SOLOCRON_TEST(RecipesTest)

} // namespace solocron::test

#include "recipes_test.moc"
