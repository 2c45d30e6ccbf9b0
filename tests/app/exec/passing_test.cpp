#include "app/exec/program.h"
#include "support/main/paths.h"
#include "support/main/suite.h"

#include <csignal>
#include <pty.h>
#include <utmp.h>

namespace solocron::test {

/// What `exec` passes between its caller and its command.
class PassingTest : public QObject {
    Q_OBJECT

    Cluster cluster_{""};
    const QString lock_ = "--key k --hold 0";

    bool isKeyFree() { return cluster_.redis().call({"EXISTS", "k"}).number() == 0; }

private Q_SLOTS:
    void inputOutputAndStatus() {
        Program exec = startExec(cluster_, lock_, shell("cat; echo oops >&2; exit 7"));
        const QByteArray bytes("a\0\xff\r\n", 5);
        exec.process().write(bytes);
        QCOMPARE(exec.finish(), 7);
        QCOMPARE(exec.output(), bytes);
        QCOMPARE(exec.errors(), "oops\n");
        QVERIFY(isKeyFree());
    }

    void argumentsAreUntouched() {
        const QStringList words{"[a,b]", "", "--", "--key", "-h", "jobs", "%%", "++", "{}", "a b", "任务"};
        Program exec = startExec(cluster_, lock_, QStringList{"printf", "%s|"} + words);
        QCOMPARE(exec.finish(), 0);
        QCOMPARE(QString(exec.output()), words.join('|') + '|');
    }

    void statusesAreAShells_data() {
        QTest::addColumn<QStringList>("command");
        QTest::addColumn<int>("status");
        QTest::newRow("killed") << shell("kill -KILL $$") << 137;
        QTest::newRow("not on the path") << QStringList{"no-such-program"} << 127;
        QTest::newRow("no such file") << QStringList{cluster_.path("absent")} << 127;
        QTest::newRow("not executable") << QStringList{cluster_.path("jobs.toml")} << 126;
    }

    void statusesAreAShells() {
        QFETCH(QStringList, command);
        Program exec = startExec(cluster_, lock_, command);
        QTEST(exec.finish(), "status");
        QCOMPARE(exec.errors().contains(command.first().toUtf8()), command.size() == 1);
        QVERIFY(isKeyFree());
    }

    void signalsReachTheCommand() {
        for (const int number : {SIGTERM, SIGHUP, SIGUSR1}) {
            Program exec = startExec(cluster_, lock_, shell("echo up; exec sleep 60"));
            exec.line();
            exec.signal(number);
            QCOMPARE(exec.finish(), 128 + number);
            QVERIFY(isKeyFree());
        }
    }

    void aHangupStaysIgnoredUnderNohup() {
        Program exec =
            startExec(cluster_, lock_, shell("echo up; exec sleep 60"), [] { std::signal(SIGHUP, SIG_IGN); });
        exec.line();
        exec.signal(SIGHUP);
        exec.signal(SIGTERM);
        QCOMPARE(exec.finish(), 128 + SIGTERM);
    }

    void worksFromATerminal() {
        int keyboard = -1;
        int terminal = -1;
        QCOMPARE(openpty(&keyboard, &terminal, nullptr, nullptr, nullptr), 0);
        const auto closeBoth = qScopeGuard([&] {
            close(keyboard);
            close(terminal);
        });
        const QString script =
            R"(trap 'exit 42' INT; test -t 0 && read -r word; echo "$word" >"$DIR/typed"; read -r word)";
        Program exec = startExec(cluster_, lock_, shell(script), [terminal] { login_tty(terminal); });
        QCOMPARE(write(keyboard, "hello\n", 6), 6);
        EVENTUALLY(cluster_.lines("typed") == QStringList{"hello"});
        QCOMPARE(write(keyboard, "\x1a\x03", 2), 2); // Ctrl-Z, Ctrl-C
        QCOMPARE(exec.finish(), 42);
        QVERIFY(isKeyFree());
    }

    void badUsageRunsNothing_data() {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("message");
        QTest::newRow("no hold") << "--key k -- echo ran" << "--hold";
        QTest::newRow("no command") << "--key k --hold 1 --" << "COMMAND";
        QTest::newRow("no dashes") << "--key k --hold 1 echo ran" << "put -- before";
        QTest::newRow("unknown option") << "--key k --hold 1 --tll=5 -- echo ran" << "--tll";
        QTest::newRow("short ttl") << "--key k --hold 1 --ttl 5ms -- echo ran" << "--ttl";
        QTest::newRow("not UTF-8") << R"(--key k --hold 1 -- echo $(printf '\351'))" << "UTF-8";
    }

    void badUsageRunsNothing() {
        QFETCH(QString, arguments);
        QFETCH(QString, message);
        Program exec(cluster_, "sh", {"-c", R"("$0" exec )" + arguments, programPath("solocron")});
        QCOMPARE(exec.finish(), 2);
        QCOMPARE(exec.output(), "");
        const QByteArray errors = exec.errors();
        QVERIFY2(errors.contains(message.toUtf8()), errors);
        QVERIFY(isKeyFree());
    }
};

SOLOCRON_TEST(PassingTest)

} // namespace solocron::test

#include "passing_test.moc"
