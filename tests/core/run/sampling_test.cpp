#include "run/process/process_session.h"
#include "tests/core/run/rig.h"

#include <sys/resource.h>

#include <csignal>

namespace solocron::run {

/// What commands cost, and their memory limit, on a node with no cgroup.
class SamplingTest : public QObject {
    Q_OBJECT

    static constexpr qint64 mebibyte = 1 << 20;

    /// dd fills its buffer, and then waits for a reader that never reads.
    static QString holding(int mebibytes, const QString& seconds = "100") {
        return QString("dd if=/dev/zero bs=%1M count=1 2>/dev/null | sleep %2").arg(mebibytes).arg(seconds);
    }

    /// Spins until the shell has used a third of a second.
    static QString spinning() {
        return "while read -r _ _ _ _ _ _ _ _ _ _ _ _ _ user system _ < /proc/$$/stat && "
               "[ $((user + system)) -lt 34 ]; do :; done";
    }

    static Job limited(Job job, int mebibytes) {
        job.command->memoryLimit = mebibytes * mebibyte;
        return job;
    }

private Q_SLOTS:
    void aShortCommandIsNotChargedWithTheNodesMemory() {
        const QByteArray ballast(64 * mebibyte, 'x');
        Rig rig;
        const RunCost cost = rig.run(rig.shell("true")).cost;
        QVERIFY(cost.cpuTime.has_value());
        QVERIFY(cost.peakMemory > 0);
        QVERIFY(cost.peakMemory < ballast.size());
    }

    void aBriefPeakAboveTheNodesIsKnownAtTheExit() {
        Rig rig;
        rusage node{};
        getrusage(RUSAGE_SELF, &node);
        const qint64 bytes = node.ru_maxrss * 1024 * 5 / 4 + 32 * mebibyte;
        const Job job = rig.shell(QString("dd if=/dev/zero of=/dev/null bs=%1 count=1").arg(bytes));
        QVERIFY(rig.run(job).cost.peakMemory >= bytes - 8 * mebibyte);
    }

    void countsTheTimeOfChildren() {
        Rig rig;
        rig.write("spin", spinning().toUtf8());
        QVERIFY(rig.run(rig.shell("sh spin; sh spin; true")).cost.cpuTime >= 600ms);
    }

    void countsTheTimeOfAChildThatNobodyWaitsFor() {
        Rig rig;
        rig.write("spin", spinning().toUtf8() + "; sleep 3; touch done");
        const Job job = rig.shell("(sh spin &); until [ -e done ]; do sleep 0.2; done");
        QVERIFY(rig.run(job).cost.cpuTime >= 300ms);
    }

    void processesThatTogetherPassTheLimitAreKilled() {
        Rig rig;
        Job job = limited(rig.shell("trap '' TERM; for i in 1 2 3; do " + holding(30) + " & done; wait"), 64);
        job.killAfter = 1h;
        const Result result = rig.run(job);
        QCOMPARE(result.outcome, Outcome::Failed);
        QCOMPARE(result.reason, "killed for passing its memory_limit of 64MiB");
        QCOMPARE(result.signal, SIGKILL);
        QVERIFY(result.cost.peakMemory > 64 * mebibyte);
    }

    void aChildInAnotherSessionCountsAndIsKilled() {
        Rig rig;
        rig.write("inner", "echo $$ > pid; " + holding(40).toUtf8());
        const Result result = rig.run(limited(rig.shell("setsid -w sh inner & " + holding(40)), 64));
        QVERIFY(result.reason.contains("memory_limit"));
        waitUntil([&] { return !isAlive(rig.awaitPid("pid")); });
    }

    void theLimitOfOneRunLeavesAnotherAlone() {
        Rig rig;
        const QString innocent = rig.start(limited(rig.shell("until [ -e go ]; do sleep 0.05; done"), 16));
        QCOMPARE(rig.run(limited(rig.shell(holding(40)), 16)).outcome, Outcome::Failed);
        rig.write("go", "");
        QCOMPARE(rig.await(innocent).outcome, Outcome::Succeeded);
    }

    void pagesThatForksShareCountOnce() {
        Rig rig;
        const Job job = rig.shell("text=$(head -c 8M /dev/zero | tr '\\0' a); "
                                  "for i in $(seq 20); do (sleep 1.5; true) & done; wait");
        const Result result = rig.run(limited(job, 100));
        QCOMPARE(result.reason, "");
        QVERIFY(result.cost.peakMemory >= 8 * mebibyte);
    }
};

SOLOCRON_TEST(SamplingTest)

} // namespace solocron::run

#include "sampling_test.moc"
