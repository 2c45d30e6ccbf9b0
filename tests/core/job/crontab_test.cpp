#include "core/job/helpers.h"
#include "core/schedule/helpers.h"
#include "core/schedule/refusal.h"
#include "job/files/crontab.h"
#include "support/main/suite.h"

#include <QDir>
#include <QProcess>

namespace solocron::test {

class CrontabTest : public QObject {
    Q_OBJECT

    static CrontabImport imported(const QString& text, bool system = false) {
        return importCrontabs({{"tab", text}}, {.system = system, .zone = "Asia/Tokyo"});
    }

    static std::vector<JobPtr> jobsOf(const QString& text, bool system = false) {
        return parseJobs(imported(text, system).toml, "out.toml").jobs;
    }

    static QString outputOf(const CommandSpec& command) {
        QProcessEnvironment environment;
        for (const auto& [name, value] : command.env.asKeyValueRange()) {
            environment.insert(name, value);
        }
        QProcess process;
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(command.dir);
        process.start(command.arguments.first(), command.arguments.mid(1));
        process.write(command.input);
        process.closeWriteChannel();
        process.waitForFinished(patienceMs);
        return QString::fromUtf8(process.readAllStandardOutput());
    }

private Q_SLOTS:
    void commandsRunAsUnderCron_data() {
        QTest::addColumn<QString>("crontab");
        QTest::addColumn<QString>("output");
        QTest::newRow("escaped percent") << "@daily printf '\\%s' 100\\%" << "100%";
        QTest::newRow("input") << "@daily cat%one%%5\\% a\\b" << "one\n\n5% a\\b\n";
        QTest::newRow("input with its own end") << "@daily cat%one%" << "one\n";
        QTest::newRow("percent within quotes") << "@daily cat #'%x'" << "x'\n";
        QTest::newRow("backslashes") << R"(@daily printf \%s 'a\\b\c')" << R"(a\b\c)";
        QTest::newRow("defaults") << "@daily echo $PATH $SHELL" << "/usr/bin:/bin /bin/sh\n";
        QTest::newRow("quoting") << "A = ' a '\n\"B\"=b # c \nC=\"\"\n@daily echo \"[$A][$B][$C]\""
                                 << "[ a ][b # c][]\n";
        QTest::newRow("no expansion") << "A=$PATH:~\n@daily echo \"$A\"" << "$PATH:~\n";
        QTest::newRow("only lines above") << "A=1\nA=2\n@daily echo $A$B\nB=3" << "2\n";
        QTest::newRow("shell") << "SHELL=/bin/bash\n@daily echo $0" << "/bin/bash\n";
        QTest::newRow("home") << "HOME=/usr\n@daily pwd; echo ~" << "/usr\n/usr\n";
        QTest::newRow("own home") << "@daily pwd -P" << QDir::home().canonicalPath() + '\n';
        QTest::newRow("as saved") << "\uFEFF \t1\t2 *  * *\tA=é; echo $A 备份\r\n\r\n" << "é 备份\n";
    }

    void commandsRunAsUnderCron() {
        QFETCH(QString, crontab);
        QTEST(outputOf(*jobsOf(crontab).at(0)->command), "output");
    }

    void zonesUsersAndPolicies() {
        const auto jobs = jobsOf("0 9 * * * www-data a\nCRON_TZ=europe/berlin\n@daily\troot\tb", true);
        QCOMPARE(firings(jobs.at(0)->schedule, "2027-01-01T01:00:00Z"), "2027-01-02T00:00:00Z");
        QCOMPARE(firings(jobs.at(1)->schedule, "2027-01-01T01:00:00Z"), "2027-01-01T23:00:00Z");
        QVERIFY(jobs[0]->command->user == "www-data" && jobs[0]->overlap == Overlap::Allow);
        const QString toml =
            importCrontabs({{"a", "A=1"}, {"b", "@daily x"}}, {.runOn = RunOn::All, .user = "app"}).toml;
        const JobPtr job = parseJobs(toml, "out.toml").jobs.at(0);
        QVERIFY(job->runOn == RunOn::All && job->command->user == "app" && !job->command->env.contains("A"));
    }

    void commentsBecomeDescriptions() {
        const auto jobs =
            jobsOf("# Header\n\n# Nightly\n## dump\n\n@daily a\n@daily b\n"
                   "# Help\n# m h  dom mon dow   command\n@daily c\n# Old\n#0 1 * * * old\n@daily d");
        QCOMPARE(jobs.at(0)->description, "Nightly dump");
        QCOMPARE(jobs.at(1)->description + jobs.at(2)->description + jobs.at(3)->description, "");
    }

    void namesDoNotDependOnLines() {
        const QString backup = "@daily test -x /bin/x && cd / && A=1 nice -n 5 /opt/backup.sh --all\n";
        const auto jobs = jobsOf("# new\n@hourly /opt/backup.sh\n" + backup + backup);
        QCOMPARE(jobs.at(1)->name, jobsOf(backup.trimmed() + "  ").at(0)->name);
        QVERIFY(jobs[1]->name.startsWith("backup-"));
        QCOMPARE(jobs.at(2)->name, jobs[1]->name + "-2");
    }

    void nothingChangesInSilence() {
        const QStringList lines{"MAILTO=ops",     "@reboot x",    "LOGNAME=x",   "0 0 * * fri-sun x",
                                "5/10 * * * * x", "0 0 31 2 * x", "CRON_TZ=UTC", "@daily root x"};
        const QStringList warnings = imported(lines.join('\n') + "\n*/5 1-5/2 * jan-dec sun-sat x").warnings;
        QCOMPARE(warnings.size(), lines.size());
        for (qsizetype index = 0; index < lines.size(); ++index) {
            QVERIFY(warnings[index].startsWith(QString("tab:%1: ").arg(index + 1)));
        }
        QVERIFY(jobsOf("@reboot x").empty());
    }

    void linesOfOtherCronsKeepTheirMeaning_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<bool>("system");
        QTest::addColumn<QString>("schedule");
        const auto row = [](const char* line, bool system, const char* schedule) {
            QTest::newRow(line) << line << system << schedule;
        };
        row("5 4 * * * -n /opt/a", false, "5 4 * * *");
        row("5 4 * * * root -q -n /opt/a", true, "5 4 * * *");
        row("-*/15 * * * * root /opt/a", true, "*/15 * * * *");
        row("-@daily /opt/a", false, "@daily");
        row("@every 5m /opt/a", false, "@every 5m");
        row("@every 1h 30m root /opt/a", true, "@every 90m");
        row("7~7 3 * * mon~mon /opt/a", false, "7 3 * * 1");
    }

    void linesOfOtherCronsKeepTheirMeaning() {
        QFETCH(const QString, line);
        QFETCH(const bool, system);
        QFETCH(const QString, schedule);
        const JobPtr job = jobsOf(line, system).at(0);
        QCOMPARE(job->command->arguments.last(), "/opt/a");
        QCOMPARE(job->schedule.describe(), Schedule::parse(schedule, {}, "UTC").describe());
    }

    void aRandomRangeBecomesOneValueWithinIt() {
        QSet<int> minutes;
        for (int i = 0; i < 200; ++i) {
            const QString line = QString("10~40 3 * * * /opt/rotate %1").arg(i);
            const Instant first = *jobsOf(line).at(0)->schedule.next({});
            minutes += int(first.time_since_epoch() / 1min % 60);
            QVERIFY(i > 0 || imported(line).toml == imported("\n" + line).toml);
        }
        QVERIFY(std::ranges::min(minutes) == 10 && std::ranges::max(minutes) == 40);
        QCOMPARE(jobsOf("~/10 * * * * x").at(0)->schedule.between({}, Instant(1h - 1ms))->count, 6);
        REFUSED(imported("50~70 * * * * x"), "does not fit its field");
        QCOMPARE(jobsOf("* * * * * -s x").at(0)->overlap, Overlap::Skip);
    }

    void furtherTimeFieldsAreRefusedWithWhatToWrite() {
        REFUSED(imported("*/20 * * * * * * echo tick"), "7 time fields, and cron's have five; write this job "
                                                        "by hand, with schedule = \"*/20 * * * * ?\"");
        REFUSED(imported("0 9 * * 1 2030 x"), "schedule = \"0 0 9 ? * MON 2030\" if the last is the year");
        REFUSED(imported("0 0 9 * * MON-FRI x"),
                "schedule = \"0 0 9 * * MON-FRI\" if the first is the second");
        QCOMPARE(jobsOf("0 9 * * * 7z a x\n0 9 * * * mon start\n0 9 * * * 2>/dev/null x").size(), 3U);
    }

    void doubtfulLinesGetAWarning_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<bool>("system");
        QTest::addColumn<QString>("warning");
        const auto row = [](const char* line, bool system, const char* warning) {
            QTest::newRow(line) << line << system << warning;
        };
        row("5 4 * * * cd /srv && ./tidy", true, "there is no user \"cd\"");
        row("5 4 * * * www-data php /srv/tick.php", false, "if that is a user column, use --system");
        row("PATH=$PATH:/opt/tools", false, "\"$PATH\", which stays as it is");
        row("OUT=${HOME}/out", false, "\"$HOME\", which stays as it is");
        row("PATH=/bin:~/bin", false, "\"~\", which stays as it is");
        row("TZ=Asia/Tokyo", false, "only given to the commands");
        row("0 2 * * * /opt/dump > \"/srv/$(date +%F).sql\"", false, "this line never worked");
        row("0 2 * * * tar cf `date +%F`.tar .", false, "this line never worked");
        row("0 2 * * * date +%s > /tmp/stamp", false, "if that was not meant");
        row("10~40 3 * * * /opt/rotate", false, "the job keeps");
        row("PASSWORD=pa$$word$x", false, "");
        row("0 2 * * * mail -s \"it's done\" ops%Hello", false, "");
        row("0 2 * * * sync /srv", false, "");
    }

    void doubtfulLinesGetAWarning() {
        QFETCH(const QString, line);
        QFETCH(const bool, system);
        QFETCH(const QString, warning);
        const QString said = imported(line, system).warnings.join('\n');
        QVERIFY2(warning.isEmpty() ? said.isEmpty() : said.startsWith("tab:1: ") && said.contains(warning),
                 qPrintable(said));
    }

    void filesThatCronIgnoresAreLeftOut() {
        const QTemporaryDir folder;
        QVERIFY(QDir(folder.path()).mkdir("cron.d"));
        QStringList paths;
        for (const char* name :
             {"cron.d/bill", "cron.d/bill~", "cron.d/bill.dpkg-old", "cron.d/bill.cron", "tab.rpmsave"}) {
            paths += saveIn(folder, name, "@daily root /opt/bill");
        }
        const CrontabImport all = importCrontabs(readCrontabs(paths), {.system = true, .zone = "UTC"});
        QCOMPARE(parseJobs(all.toml, "out.toml").jobs.size(), 1U);
        QCOMPARE(all.warnings.filter("the file is left out").size(), 4);
        QVERIFY(!readCrontabs({paths.last()}).first().text.isEmpty());
    }

    void onlyACommentMayBeInAnotherEncoding() {
        const QTemporaryDir folder;
        const auto importOf = [&](const QByteArray& bytes) {
            return importCrontabs(readCrontabs({saveIn(folder, "tab", bytes)}), {.zone = "UTC"});
        };
        QCOMPARE(parseJobs(importOf("# M\xFCller\n@daily x").toml, "out.toml").jobs.size(), 1U);
        REFUSED(importOf("# fine\n@daily echo M\xFCller"), "tab:2: the text is not UTF-8");
    }

    void theImportingUsersZoneDoesNotCount() {
        const QString before = importCrontabs({}, {}).toml;
        qputenv("TZ", "Pacific/Chatham");
        const QString after = importCrontabs({}, {}).toml;
        qunsetenv("TZ");
        QVERIFY(after == before && !after.contains("Chatham"));
    }

    void aMalformedLineIsAnError() {
        for (const QString line :
             {"* * * * *", "* * * * x y", "61 * * * * x", "@often x", "A='x", "CRON_TZ=Mars", "x"}) {
            REFUSED(imported("@daily fine\n" + line), "tab:2: ");
        }
        REFUSED(imported("@daily /bin/x --all", true),
                "tab:1: expected NAME=value, or five time fields, a user");
    }
};

SOLOCRON_TEST(CrontabTest)

} // namespace solocron::test

#include "crontab_test.moc"
