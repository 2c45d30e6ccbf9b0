#include "core/job/helpers.h"
#include "core/schedule/refusal.h"
#include "job/files/env_file.h"
#include "support/main/suite.h"

#include <QDir>
#include <QRegularExpression>

namespace solocron::test {

/// What people bring from other schedulers.
class AdviceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anotherSyntaxIsNamedWithKeysThatWork_data() {
        QTest::addColumn<QString>("expression");
        QTest::addColumn<QString>("cause");
        QTest::addColumn<QString>("keys");
        const auto row = [](const char* expression, const char* cause, const char* keys) {
            QTest::newRow(expression) << expression << cause << keys;
        };
        row("CRON_TZ=Europe/Oslo 15 6 * * *", "CRON_TZ=", "schedule=15 6 * * *;zone=Europe/Oslo");
        row("TZ=UTC @daily", "TZ=", "schedule=@daily;zone=UTC");
        row("H 4 * * *", "Jenkins", "schedule=0 4 * * *;spread=1h");
        row("H/15 * * * *", "Jenkins", "schedule=0-59/15 * * * *;spread=15m");
        row("H H(2-5) * * H", "Jenkins", "schedule=0 2 * * 0;spread=4h");
        row("10~39 3 * * *", "cronie", "schedule=10 3 * * *;spread=30m");
        row("cron(15 6 ? * 2 *)", "EventBridge", "schedule=0 15 6 ? * 2 *;dialect=quartz;zone=UTC");
        row("15 6 * * ? *", "EventBridge", "schedule=0 15 6 * * ? *");
        row("rate(5 minutes)", "EventBridge", "schedule=@every 5m");
        row("rate(1 day)", "EventBridge", "schedule=@every 1d");
        row("at(2099-01-15T09:00:00)", "EventBridge", "schedule=@at 2099-01-15T09:00:00Z");
        row("20 8 * * MON,WED *", "the year", "schedule=20 8 * * MON,WED");
        row("20 8 * * 1-5 2099", "the year", "schedule=0 20 8 ? * MON-FRI 2099");
        row("*/20 * * * * * *", "supercronic", "schedule=*/20 * * * * ?");
        row("\"0 2 * * *\"", "quotes", "schedule=0 2 * * *");
        row("“0 2 * * *”", "quotes", "schedule=0 2 * * *");
        row("0 2 * * * root /opt/dump --all", "crontab", "schedule=0 2 * * *");
        row("daily", "@", "schedule=@daily");
    }

    void anotherSyntaxIsNamedWithKeysThatWork() {
        QFETCH(const QString, expression);
        QFETCH(const QString, cause);
        QFETCH(const QString, keys);
        const QString message = refusalOf([&] { commandJobWith("schedule = '" + expression + "'"); });
        QVERIFY2(message.contains(cause), qPrintable(message));
        QStringList lines;
        for (const auto& match : QRegularExpression("\\w+ = \"[^\"]+\"").globalMatch(message)) {
            lines += match.captured();
        }
        QCOMPARE(lines.join(';').remove('"').replace(" = ", "="), keys);
        QVERIFY(commandJobWith(lines.join('\n')).schedule.first({}));
    }

    void aListThatOnlySpringAllowsGetsBothReadings() {
        const QString warning = Schedule::parse("0 0 7 ? * 2#1,2#3", {}, "UTC").warnings().join("");
        QVERIFY2(warning.contains("Tuesday") && warning.contains("Monday"), qPrintable(warning));
        QVERIFY(Schedule::parse("0 0 7 ? * TUE#1,TUE#3", {}, "UTC").warnings().isEmpty());
        QVERIFY(Schedule::parse("0 0 7 ? * 2#1,2#3", Dialect::Spring, "UTC").warnings().isEmpty());
    }

    void anOldZoneNameThatIsNotInstalledNamesItsPackage() {
        const QTemporaryDir zones;
        QVERIFY(QDir(zones.path()).mkdir("Europe"));
        qputenv("TZDIR", zones.path().toUtf8());
        const QString message = refusalOf([] { Schedule::parse("@daily", {}, "US/Aleutian"); });
        qunsetenv("TZDIR");
        QVERIFY2(message.contains("tzdata-legacy"), qPrintable(message));
    }

    void allUnknownKeysOfAFileAreNamedAtOnce() {
        const QString message = refusalOf([] {
            parseJobs("[jobs.a]\ncron = 'x'\nmemory = 1\nretries = 'many'\n[jobs.b]\nlock = { colour = 1 }",
                      "f");
        });
        QCOMPARE(message,
                 "f:2: job \"a\": unknown key \"cron\"; the nearest known key is \"schedule\". "
                 "f:3: job \"a\": unknown key \"memory\"; the nearest known key is \"memory_limit\". "
                 "f:6: job \"b\": unknown key \"lock.colour\"");
    }

    void variablesThatSeemMeantToExpandGetOneWarning() {
        const QTemporaryDir folder;
        saveIn(folder, "a.env", "PATH=$PATH:/opt/secret\nTOKEN=ab$cd");
        const QString path =
            saveIn(folder, "a.toml",
                   "[defaults]\ncommand = 'x'\nenv_file = 'a.env'\nenv = { OUT = '$HOME/out' }\n"
                   "[jobs.a]\n[jobs.b]\n[jobs.c]\nenv_file = 'only-on-the-nodes'");
        const QStringList warnings = warningsAboutVariables(loadJobs({path}).jobs);
        QCOMPARE(warnings.size(), 2);
        QVERIFY(warnings[0].contains("in env, \"OUT\" has \"$HOME\""));
        QVERIFY(warnings[1].contains("\"a.env\", \"PATH\" has \"$PATH\"") && !warnings[1].contains("secret"));
    }
};

SOLOCRON_TEST(AdviceTest)

} // namespace solocron::test

#include "advice_test.moc"
