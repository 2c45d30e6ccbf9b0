#include "base/error.h"
#include "run/cost/cgroup.h"
#include "tests/core/run/rig.h"

#include <sys/xattr.h>
#include <unistd.h>

namespace solocron::run {

/// An ordinary folder stands in for the cgroup, and the commands write what the kernel would.
class CgroupTest : public QObject {
    Q_OBJECT

    struct CgroupRig : Rig {
        CgroupRig() {
            QDir(path()).mkdir("group");
            runner->useCgroup(path("group"));
        }

        /// The script runs in the folder of its cgroup.
        Job inCgroup(const QString& script, std::optional<qint64> memoryLimit = {}) const {
            Job job = shell("cd group/run-$SOLOCRON_RUN_ID.* 2>/dev/null || exit 9; " + script);
            job.command->memoryLimit = memoryLimit;
            return job;
        }

        QStringList cgroups() const { return QDir(path("group")).entryList({"run-*"}); }
    };

    static QString refusalToOccupy(const QString& folder) {
        try {
            occupyCgroup(folder);
            return {};
        } catch (const Error& error) {
            return error.message();
        }
    }

private Q_SLOTS:
    void onlyACgroupThatIsMarkedCountsAsDelegated() {
        const Scratch mount;
        QVERIFY(QDir(mount.path()).mkdir("unit"));
        mount.write("membership", "4:memory:/other\n0::/unit\n");
        QCOMPARE(delegatedCgroup(mount.path("membership"), mount.path()), "");
        if (setxattr(qPrintable(mount.path("unit")), "user.delegate", "1", 1, 0) != 0) {
            QSKIP("the temporary folder takes no extended attributes");
        }
        QCOMPARE(delegatedCgroup(mount.path("membership"), mount.path()), mount.path("unit"));
    }

    void theNodeMovesOnlyIntoACgroupThatItCanUse() {
        const Scratch group;
        QVERIFY(refusalToOccupy(group.path()).contains("has no memory.peak"));
        group.write("memory.peak", "0\n");
        group.write("cgroup.procs",
                    QByteArray::number(getpid()) + "\n" + QByteArray::number(getppid()) + "\n");
        QVERIFY(refusalToOccupy(group.path()).contains("holds other processes"));
        QVERIFY(!QFile::exists(group.path("node")));

        group.write("cgroup.procs", QByteArray::number(getpid()) + "\n");
        QCOMPARE(refusalToOccupy(group.path()), "");
        QCOMPARE(group.read("node/cgroup.procs"), "0");
        QCOMPARE(group.read("cgroup.subtree_control"), "+memory");
    }

    void aCommandStartsInsideItsLimit() {
        CgroupRig rig;
        QCOMPARE(rig.outputOf(rig.inCgroup("grep '' *", 64 << 20)),
                 "cgroup.procs:0\nmemory.max:67108864\nmemory.oom.group:1\nmemory.swap.max:0\n");
    }

    void theFiguresAreTheKernels() {
        CgroupRig rig;
        const Result result = rig.run(rig.inCgroup(
            "ls; printf 'usage_usec 7654321\\nuser_usec 5\\n' > cpu.stat; echo 123456789012 > memory.peak"));
        QCOMPARE(result.output.head, "cgroup.procs\n");
        QCOMPARE(result.cost.cpuTime, 7654ms);
        QCOMPARE(result.cost.peakMemory, 123456789012);
    }

    void onlyAKillAtItsOwnLimitIsBlamedOnIt() {
        CgroupRig rig;
        const auto reasonAfter = [&](const QString& events) {
            return rig
                .run(rig.inCgroup("printf 'max 9\\n" + events + "' > memory.events; kill -9 $$", 1536 << 20))
                .reason;
        };
        QCOMPARE(reasonAfter("oom 1\\noom_kill 2\\n"), "killed for passing its memory_limit of 1.5GiB");
        QCOMPARE(reasonAfter("oom 0\\noom_kill 2\\n"), "killed by SIGKILL");
        QCOMPARE(reasonAfter("oom 1\\noom_kill 0\\n"), "killed by SIGKILL");
    }

    void withoutItsCgroupACommandIsStillLimited() {
        CgroupRig rig;
        QVERIFY(QDir(rig.path()).rmdir("group"));
        Job job = rig.shell("dd if=/dev/zero bs=40M count=1 | sleep 100");
        job.command->memoryLimit = 20'000'000;
        QCOMPARE(rig.run(job).reason, "killed for passing its memory_limit of 20MB");
    }

    void aJobGoesWithoutWhileItsRunsAreBrief() {
        CgroupRig rig;
        // On a busy machine, any one run may be slow.
        waitUntil([&] { return rig.run(rig.inCgroup("true")).exitCode == 9; });
        QCOMPARE(rig.run(rig.inCgroup("true", 64 << 20)).exitCode, 0);
        rig.run(rig.shell("sleep 0.6"));
        QCOMPARE(rig.run(rig.inCgroup("true")).exitCode, 0);
    }

    /// A file keeps a folder from being removed, as a process does a cgroup.
    void aCgroupGoesOnceItIsEmpty() {
        CgroupRig rig;
        QVERIFY(QDir(rig.path("group")).mkdir("run-of-an-earlier-node"));
        rig.runner->useCgroup(rig.path("group"));
        waitUntil([&] { return rig.cgroups().isEmpty(); });

        rig.run(rig.inCgroup("rm *; touch daemon", 64 << 20));
        rig.run(rig.inCgroup("rm *", 64 << 20));
        waitUntil([&] { return rig.cgroups() == QStringList{"run-1.1"}; });
        QVERIFY(QFile::remove(rig.path("group/run-1.1/daemon")));
        rig.run(rig.inCgroup("rm *", 64 << 20));
        waitUntil([&] { return rig.cgroups().isEmpty(); });
    }
};

SOLOCRON_TEST(CgroupTest)

} // namespace solocron::run

#include "cgroup_test.moc"
