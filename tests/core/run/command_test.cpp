#include "base/shortage.h"
#include "run/process/headroom.h"
#include "tests/core/run/rig.h"

#include <QDir>
#include <QProcessEnvironment>
#include <QScopeGuard>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace solocron::run {

class CommandTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void reportsHowItEnded() {
        Rig rig;
        const Result success = rig.run(rig.shell("echo out; echo err >&2"));
        QCOMPARE(success.outcome, Outcome::Succeeded);
        QCOMPARE(success.exitCode, 0);
        QCOMPARE(success.output.head, "out\nerr\n");
        QCOMPARE(rig.run(rig.shell("exit 3")).reason, "exit status 3");
        const Result crash = rig.run(rig.shell("ulimit -c 0; kill -SEGV $$"));
        QCOMPARE(crash.outcome, Outcome::Failed);
        QCOMPARE(crash.reason, "killed by SIGSEGV");
        QCOMPARE(crash.signal, SIGSEGV);
        QVERIFY(!crash.exitCode);
    }

    void namesWhatIsMissing() {
        Rig rig;
        const auto reasonFor = [&](const CommandSpec& command) {
            const QString id = rig.start(Job{.command = command});
            const bool early = rig.results.contains(id);
            const Result result = rig.await(id);
            return !early && result.outcome == Outcome::Failed ? result.reason : QString();
        };
        QCOMPARE(reasonFor({.arguments = {"no-such\n"}}), "cannot run no-such\\n: No such file or directory");
        QCOMPARE(reasonFor({.arguments = {"/etc/passwd"}}), "cannot run /etc/passwd: Permission denied");
        QCOMPARE(reasonFor({.arguments = {"true"}, .dir = "/no/dir"}),
                 "cannot enter /no/dir: No such file or directory");
        QCOMPARE(reasonFor({.arguments = {"true"}, .user = "no-one"}), "cannot run as no-one: no such user");
        QVERIFY(reasonFor({.arguments = {"true"}, .envFile = "/no/env"}).contains("/no/env"));
    }

    void getsItsFactsButNoRedisSecret() {
        for (const QString& name : QProcessEnvironment::systemEnvironment().keys()) {
            if (name.startsWith("SOLOCRON_") && name != "SOLOCRON_HELPER_DIR") {
                qunsetenv(qPrintable(name));
            }
        }
        qputenv("SOLOCRON_REDIS_URL", "secret");
        qputenv("SOLOCRON_REDIS_PASSWORD", "secret");
        qputenv("INHERITED", "yes");
        Rig rig;
        qunsetenv("SOLOCRON_REDIS_URL");
        qunsetenv("SOLOCRON_REDIS_PASSWORD");
        Job job = rig.shell("env | grep -E '^(SOLOCRON_[^H]|INHERITED)' | LC_ALL=C sort");
        job.shards = 4;
        const Run run{
            .scheduledAt = fromEpochMs(0), .node = "a", .shard = 2, .attempt = 3, .fencingToken = 77};
        QCOMPARE(rig.run(job, {.run = run}).output.head,
                 "INHERITED=yes\nSOLOCRON_ATTEMPT=3\nSOLOCRON_FENCING_TOKEN=77\nSOLOCRON_JOB=job\n"
                 "SOLOCRON_NODE=a\nSOLOCRON_RUN_ID=1\nSOLOCRON_SCHEDULED_AT=1970-01-01T00:00:00Z\n"
                 "SOLOCRON_SHARD=2\nSOLOCRON_SHARDS=4\n");
    }

    void readsTheEnvFileAtEachRunAndLetsEnvWin() {
        Rig rig;
        Job job = rig.shell("echo $A $B");
        job.command->envFile = rig.path("env");
        job.command->env = {{"B", "job"}};
        rig.write("env", "A=1\nB=file\n");
        QCOMPARE(rig.outputOf(job), "1 job\n");
        rig.write("env", "A=2\n");
        QCOMPARE(rig.outputOf(job), "2 job\n");
    }

    void findsAScriptOnTheRunsPath() {
        Rig rig;
        rig.write("mine", "echo found $1\n");
        QFile::setPermissions(rig.path("mine"), QFile::ReadOwner | QFile::ExeOwner);
        const CommandSpec command{.arguments = {"mine", "it"}, .env = {{"PATH", "/no/dir:" + rig.path()}}};
        QCOMPARE(rig.outputOf({.command = command}), "found it\n");
    }

    void runsAsAnotherUserOrSaysWhyNot() {
        Rig rig;
        Job job = rig.shell("echo $(id -un) $(id -G) $USER $LOGNAME $HOME > /dev/stderr");
        job.command->dir = "/";
        const bool root = geteuid() == 0;
        job.command->user = root ? "nobody" : "root";
        const Result result = rig.run(job);
        QCOMPARE(result.reason, root ? "" : "cannot run as root: Operation not permitted");
        QCOMPARE(result.output.head, root ? "nobody 65534 nobody nobody /nonexistent\n" : "");
        QCOMPARE(geteuid() == 0, root);
    }

    void inputIsEmptyOrOfAnySize() {
        Rig rig;
        Job job = rig.shell("wc -c");
        QCOMPARE(rig.outputOf(job), "0\n");
        job.command->input = QByteArray(5'000'000, 'x');
        QCOMPARE(rig.outputOf(job), "5000000\n");
        job.command->arguments = {"true"};
        QCOMPARE(rig.run(job).outcome, Outcome::Succeeded);
    }

    void startsCleanInASessionOfItsOwn() {
        Rig rig;
        const int leaky = open("/dev/null", O_RDONLY);
        const auto before = std::signal(SIGUSR1, SIG_IGN);
        const auto restore = qScopeGuard([&] {
            close(leaky);
            std::signal(SIGUSR1, before);
        });
        QCOMPARE(rig.outputOf(rig.shell("ls /proc/$$/fd; true")), "0\n1\n2\n");
        QCOMPARE(rig.outputOf(rig.shell("echo $(( $(cut -d' ' -f6 /proc/$$/stat) - $$ ))")), "0\n");
        const CommandSpec masks{.arguments = {"grep", "-cE", "^Sig(Blk|Ign):.0{16}", "/proc/self/status"}};
        QCOMPARE(rig.outputOf({.command = masks}), "2\n");
    }

    void leavesOtherChildrenAlone() {
        const pid_t other = fork();
        if (other == 0) {
            _exit(7);
        }
        Rig rig;
        rig.run(rig.shell("true"));
        rig.runner.reset();
        int status = 0;
        QCOMPARE(waitpid(other, &status, 0), other);
        QCOMPARE(WEXITSTATUS(status), 7);
    }

    void manyAtOnceOutgrowALowDescriptorLimitAndLeakNothing() {
        rlimit before{};
        getrlimit(RLIMIT_NOFILE, &before);
        const rlimit low{.rlim_cur = 256, .rlim_max = before.rlim_max};
        setrlimit(RLIMIT_NOFILE, &low);
        const auto restore = qScopeGuard([&] { setrlimit(RLIMIT_NOFILE, &before); });
        Rig rig;
        const auto descriptors = [] {
            return QDir("/proc/self/fd").entryList(QDir::AllEntries | QDir::System).size();
        };
        const qsizetype idle = descriptors();
        for (int count = 0; count < 256; ++count) {
            rig.start(rig.shell("ulimit -n"));
        }
        waitUntil([&] { return rig.results.size() == 256; });
        for (const Result& result : std::as_const(rig.results)) {
            QCOMPARE(result.output.head, "256\n");
        }
        QCOMPARE(descriptors(), idle);
    }

    void headroomIsLeftInEachControlGroupAbove() {
        const Scratch mount;
        QDir().mkpath(mount.path("slice/unit"));
        QDir().mkpath(mount.path("pids"));
        mount.write("membership", "4:memory:/slice\n3:pids:/not/mounted\n0::/slice/unit\n");
        mount.write("pids/pids.max", "max\n");
        mount.write("slice/pids.max", "100\n");
        mount.write("slice/pids.current", "74\n");
        mount.write("slice/unit/pids.max", "max\n");
        const QStringList groups = processCountingGroups(mount.path("membership"), mount.path());
        QCOMPARE(groups, QStringList({mount.path("pids"), mount.path("slice"), mount.path("slice/unit")}));
        QVERIFY_THROWS_NO_EXCEPTION(requireHeadroomIn(groups));
        mount.write("slice/pids.current", "75\n");
        QVERIFY_THROWS_EXCEPTION(Shortage, requireHeadroomIn(groups));
    }

    void endlessOutputStarvesNothing() {
        Rig rig;
        Job job = rig.shell("echo first; yes");
        job.outputLimit = 1000;
        const QString id = rig.start(job);
        waitUntil([&] { return rig.runner->freshOutput(id).value_or(Output{}).dropped > 10'000'000; });
        QCOMPARE(rig.outputOf(rig.shell("echo other")), "other\n");
        rig.runner->stop(id, Outcome::Cancelled, "enough");
        const Output output = rig.await(id).output;
        QVERIFY(output.head.startsWith("first\ny\n"));
        QCOMPARE(output.head.size() + output.tail.size(), 1000);
    }

    void keepsTheVeryEndOfTheOutputOrNone() {
        Rig rig;
        Job job = rig.shell("seq 100000");
        QVERIFY(rig.run(job).output.tail.endsWith("\n100000\n"));
        job.outputLimit = 0;
        const Result result = rig.run(job);
        QCOMPARE(result.outcome, Outcome::Succeeded);
        QCOMPARE(result.output.head + result.output.tail, "");
    }
};
SOLOCRON_TEST(CommandTest)

} // namespace solocron::run

#include "command_test.moc"
