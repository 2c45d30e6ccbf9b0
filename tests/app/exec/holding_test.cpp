#include "app/exec/program.h"
#include "support/main/suite.h"
#include "support/servers/fault_proxy.h"

#include <csignal>

namespace solocron::test {

/// How `exec` takes, keeps and loses its key.
class HoldingTest : public QObject {
    Q_OBJECT

    RedisServer redis_{{.tcp = true}};
    Cluster cluster_{"", &redis_};
    /// Prints the id of a grandchild that only KILL ends.
    const QStringList stubborn_ = shell("trap '' TERM; sleep 60 & echo $!; wait");

    qint64 timeLeft() const { return redis_.call({"PTTL", "k"}).number(); }

    void verifyDeadBeforeKeyIsFree(const QByteArray& pid) const {
        QVERIFY(isRunning(pid) || timeLeft() > 0);
        waitUntil("the key has expired", [this] { return timeLeft() < 0; });
        QVERIFY(!isRunning(pid));
    }

private Q_SLOTS:
    void init() { redis_.call({"FLUSHALL"}); }

    void twelveRacersRunItOnce() {
        std::vector<std::unique_ptr<Program>> racers;
        racers.reserve(12);
        for (int index = 0; index < 12; ++index) {
            racers.emplace_back(new Program(startExec(cluster_, "--key k --hold 10m", {"echo", "ran"})));
        }
        QByteArray printed;
        for (const auto& racer : racers) {
            QCOMPARE(racer->finish(), 0);
            printed += racer->output() + racer->errors();
        }
        QCOMPARE(printed, "ran\n");
        QVERIFY(timeLeft() > 500'000 && timeLeft() <= 600'000);
        QCOMPARE(startExec(cluster_, "--key k --hold 0 --busy-exit 75", {"true"}).finish(), 75);
    }

    void theKeyHasItsValueAndDatabase() {
        QCOMPARE(startExec(cluster_, "--key k --hold 1m --value mine --db 2", {"true"}).finish(), 0);
        QVERIFY(redis_.call({"GET", "k"}, 2).bytes.startsWith("mine@solocron/"));
        QCOMPARE(redis_.call({"DBSIZE"}).number(), 0);
    }

    void itOutlastsItsTtlAndABrokenLink() {
        FaultProxy proxy(redis_.port());
        Program exec =
            startExec(cluster_, "--key k --hold 0 --ttl 3s --redis " + proxy.url(), shell("echo up; cat"));
        exec.line();
        proxy.dropReplyTo("keep", true);
        QTest::qWait(3500);
        QCOMPARE(proxy.droppedReplies(), 1);
        QVERIFY(timeLeft() > 0);
        QCOMPARE(exec.finish(), 0);
        QCOMPARE(timeLeft(), -2);
    }

    void aLostReplyGivesOneRun() {
        QCOMPARE(startExec(cluster_, "--key loads-the-script --hold 0", {"true"}).finish(), 0);
        FaultProxy proxy(redis_.port());
        proxy.dropReplyTo("take", true);
        Program exec = startExec(cluster_, "--key k --hold 1m --redis " + proxy.url(), {"echo", "ran"});
        QCOMPARE(exec.finish(), 0);
        QCOMPARE(proxy.droppedReplies(), 1);
        QCOMPARE(exec.output(), "ran\n");
    }

    void withoutRedisNothingRuns() {
        const QString nowhere = "unix://" + cluster_.path("absent.sock");
        Program exec = startExec(cluster_, "--key k --hold 0 --redis " + nowhere, {"echo", "ran"});
        QCOMPARE(exec.finish(), 3);
        QCOMPARE(exec.output(), "");
        QVERIFY(exec.errors().contains("absent.sock"));
    }

    void aStolenKeyEndsTheCommand() {
        Program exec = startExec(cluster_, "--key k --hold 0 --ttl 3s", stubborn_);
        const QByteArray pid = exec.line();
        redis_.call({"SET", "k", "theirs"});
        QCOMPARE(exec.finish(), 1);
        QVERIFY(!isRunning(pid));
        QVERIFY(exec.errors().contains("lost the lock k"));
        QCOMPARE(redis_.call({"GET", "k"}).bytes, "theirs");
        QCOMPARE(timeLeft(), -1);
    }

    void anOutageEndsTheCommandInTime() {
        FaultProxy proxy(redis_.port());
        Program exec = startExec(cluster_, "--key k --hold 0 --ttl 3s --redis " + proxy.url(), stubborn_);
        const QByteArray pid = exec.line();
        proxy.blackHole();
        verifyDeadBeforeKeyIsFree(pid);
        proxy.cut();
        QCOMPARE(exec.finish(), 1);
    }

    void aFrozenExecsCommandEndsInTime() {
        Program exec = startExec(cluster_, "--key k --hold 0 --ttl 3s", stubborn_);
        const QByteArray pid = exec.line();
        exec.signal(SIGSTOP);
        verifyDeadBeforeKeyIsFree(pid);
        exec.signal(SIGCONT);
        QCOMPARE(exec.finish(), 1);
    }

    void aKilledExecsCommandEndsAtOnce() {
        Program exec = startExec(cluster_, "--key k --hold 0", stubborn_);
        const QByteArray pid = exec.line();
        exec.signal(SIGKILL);
        EVENTUALLY(!isRunning(pid));
        QVERIFY(timeLeft() > 0);
    }
};

SOLOCRON_TEST(HoldingTest)

} // namespace solocron::test

#include "holding_test.moc"
