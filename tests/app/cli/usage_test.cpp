#include "app/cli/terminal.h"

namespace solocron::test {

class UsageTest : public QObject {
    Q_OBJECT

    QString file(const QString& name, const QByteArray& text) const {
        QFile file(folder_.filePath(name));
        file.open(QIODevice::WriteOnly);
        file.write(text);
        return file.fileName();
    }

    const Terminal solocron{};
    QTemporaryDir folder_;

private Q_SLOTS:
    void everyCommandHasHelpWithExamples() {
        QVERIFY(solocron("--version").gave(0, "solocron " SOLOCRON_VERSION));
        QVERIFY(solocron("").gave(2, "import-crontab"));
        const QString commands =
            "check next jobs nodes runs logs why events locks trigger cancel pause resume "
            "backfill drain undrain forget unlock import-crontab doctor local";
        for (const QString& command : commands.split(' ')) {
            const Result help = solocron(command + " --help");
            QVERIFY(help.gave(0, "Examples:") &&
                    help.out.section("Examples:", 1).contains("solocron " + command));
            QCOMPARE(solocron("help " + command).out, help.out);
        }
        QCOMPARE(solocron("help").out, solocron("--help").out);
        QCOMPARE(solocron("help local stop").out, solocron("local stop --help").out);
    }

    void optionsMayComeBeforeTheCommand() {
        const RedisServer server;
        server.call({"SET", "seen", "1"});
        const QString good = " --redis " + server.url();
        const QString bad = " --redis=unix://" + server.path("absent");
        const QString locks = " locks --match seen";
        for (const QString& line :
             QStringList{good + locks, good + " --json" + locks, bad + locks + good, bad + good + locks}) {
            QVERIFY2(solocron(line).gave(0, "seen"), qPrintable(line));
        }
        QVERIFY(solocron(bad + locks).gave(3));
        // As under an alias, before a command that needs no Redis.
        QVERIFY(solocron(bad + " next @daily").gave(0, "00:00:00"));
        QVERIFY(solocron(good + " exec --key k --hold 0 -- echo --redis").gave(0, "--redis"));
    }

    void badUsageIsStatusTwoAndNamesThePlace_data() {
        QTest::addColumn<QString>("message");
        QTest::newRow("jbos") << "did you mean \"jobs\"?";
        QTest::newRow("jobs") << "no Redis is given";
        QTest::newRow("jobs --jsno") << "unexpected --jsno";
        QTest::newRow("--redis redis://:hunter2@h") << "no command follows";
        QTest::newRow("--redis redis://:hunter2@h jbos") << "did you mean \"jobs\"?";
        QTest::newRow("--password hunter2 jobs") << "unexpected --password";
        QTest::newRow("--limit 5 nodes") << "unexpected --limit";
        QTest::newRow("help rnus") << "did you mean \"runs\"?";
        QTest::newRow("help redis://:hunter2@h") << "redis://***@h";
        QTest::newRow("nodes redis://:hunter2@h") << "unexpected redis://***@h";
        QTest::newRow("jobs --password=hunter2") << "unexpected --password";
        QTest::newRow("jobs --redis ftp://:hunter2@h") << "redis://";
        QTest::newRow("jobs --redis unix:///absent --namespace a}b") << "namespace";
        QTest::newRow("runs --limit 0") << "--limit: expected a whole number";
        QTest::newRow("runs --since lately") << "--since: ";
        QTest::newRow("runs --since 2026-02-30") << "not a day of the calendar";
        QTest::newRow("runs --since 24:10") << "not a time of day";
        QTest::newRow("runs --tz Mars/Base") << "--tz: unknown zone";
        QTest::newRow("next @daily --after 2027-03-28T02:30 --tz Europe/Berlin")
            << "--after: the clocks skip";
        QTest::newRow("runs --outcome failed,fine") << "not \"fine\"";
        QTest::newRow("pause a --for soon") << "--for: ";
        QTest::newRow("pause a --all --redis unix:///absent") << "either";
        QTest::newRow("next @daily --zone Europe/Nowhere") << "Europe/Nowhere";
        QTest::newRow("next @daily --dialect cron") << "--dialect: ";
        QTest::newRow("unlock key") << "--if-value is required";
        QTest::newRow("import-crontab x") << "--run-on is required";
        QTest::newRow("doctor --print-acl root") << "viewer, operator, node";
    }

    void badUsageIsStatusTwoAndNamesThePlace() {
        QFETCH(QString, message);
        const Result result = solocron(QTest::currentDataTag());
        QVERIFY(result.gave(2, message));
        QVERIFY(result.out.isEmpty() && result.err.count('\n') == 1 && !result.err.contains("hunter2"));
    }

    void anUnreachableOrDenyingRedisIsStatusThree() {
        const RedisServer server({.password = "right"});
        QVERIFY(solocron("jobs --redis unix://" + server.path("absent")).gave(3, "no such socket"));
        QVERIFY(solocron("doctor --redis unix://" + server.socketPath()).gave(3, "password"));
        QVERIFY(solocron("jobs --redis " + server.url()).gave(2, "has no data"));
    }

    void next() {
        const Result times = solocron(
            R"(next "30 2 * * *" --zone europe/berlin --after 2027-01-15T09:00:00Z --count 2 --json)");
        QCOMPARE(times.json(), QJsonArray({"2027-01-16T01:30:00Z", "2027-01-17T01:30:00Z"}));
        QVERIFY(solocron(R"(next "30 2 * * *" --zone Europe/Berlin)").gave(0, "02:30:00"));
        QCOMPARE(solocron(R"(next "0 4 31 11 *" --json)").json(), QJsonArray());
        QVERIFY(solocron(R"(next "0 4 31 11 *")").gave(0, "never fires"));
    }

    void check() {
        const QString good = file(
            "good.toml", "[defaults]\ntimeout = '5s'\n[jobs.a]\ncommand = 'true'\nschedule = '0 3 * * *'\n");
        QVERIFY(solocron("check " + good).gave(0, "ok: 1 job"));
        QVERIFY(solocron("check " + good).gave(0, "warning: "));
        QCOMPARE(solocron("check --json " + good).item("name", "a")["timeout"], "5s");
        const Result bad =
            solocron("check --json " + good + ' ' + file("bad.toml", "[jobs.b]\ncomand = 'true'\n"));
        QVERIFY(bad.gave(2, "bad.toml:2") && bad.out.isEmpty());
    }

    void anImportedCrontabPassesCheck() {
        const Result imported = solocron("import-crontab --run-on all --system --zone UTC " +
                                         file("tab", "MAILTO=ada\n5 4 * * * root echo hi\n"));
        QVERIFY(imported.gave(0, "MAILTO"));
        const QJsonArray jobs =
            solocron("check --json " + file("imported.toml", imported.out.toUtf8())).json();
        QCOMPARE(jobs.at(0)["run_on"], "all");
        QCOMPARE(jobs.at(0)["user"], "root");
    }

    void localStopWithNothingRunning() { QVERIFY(solocron("local stop").gave(0, "not running")); }
};

SOLOCRON_TEST(UsageTest)

} // namespace solocron::test

#include "usage_test.moc"
