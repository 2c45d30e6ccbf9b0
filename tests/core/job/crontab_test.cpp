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
