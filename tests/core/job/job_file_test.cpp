#include "core/job/helpers.h"
#include "core/schedule/refusal.h"
#include "support/main/suite.h"

#include <QDir>

namespace solocron::test {

class JobFileTest : public QObject {
    Q_OBJECT

    static JobSet parse(const QString& text) { return parseJobs(text, "f.toml"); }

    static QString chained(const QString& name, const QString& after) {
        return QString("[jobs.%1]\ncommand = 'x'\nafter = [%2]\n").arg(name, after);
    }

private Q_SLOTS:
    void defaultsApplyWhereTheyCan() {
        const JobSet set =
            parse("[defaults]\ntimeout = 5\nshell = 'bash'\nspread = 9\nenv = { A = 1, B = 1 }\n"
                  "http.headers.K = 'k'\nlock.db = 2\n"
                  "[jobs.z]\ncommand = 'x'\nenv.B = 2\nlock.key = 'k'\n"
                  "[jobs.y]\ncommand = ['x']\ntimeout = false\nlock = false\n"
                  "[jobs.x]\nhttp = { url = '${U}', headers.L = 'l' }\ntimeout = 6\n");
        const Job& script = *set.jobs.at(0);
        QVERIFY(script.timeout == 5s && script.lock->db == 2 && script.lock->key == "k" && !script.http);
        QCOMPARE(script.command->arguments.first(), "bash");
        QCOMPARE(script.command->env, TextMap({{"A", "1"}, {"B", "2"}}));
        QVERIFY(!set.jobs.at(1)->timeout && !set.jobs.at(1)->lock);
        QVERIFY(set.jobs.at(2)->timeout == 6s && set.jobs.at(2)->http->headers.size() == 2);
    }

    void aFaultInTheDefaultsHasTheirLine() {
        REFUSED(parse("[defaults]\n\ntimeot = 1"), "f.toml:3: defaults: unknown key \"timeot\"");
        REFUSED(parse("[defaults]\nlock = {}\n[jobs.a]\ncommand = 'x'\nshards = 2"),
                "f.toml:2: job \"a\": lock");
    }

    void theShapeOfTheFileIsExplained() {
        REFUSED(parse("\n[job.a]"), "f.toml:2: unknown key \"job\"");
        REFUSED(parse("[[jobs]]\nname = 'a'"), "written [jobs.NAME]");
        REFUSED(parse("[jobs]\ncommand = 'x'"), "f.toml:2: \"command\" is not a job");
        REFUSED(parse("[jobs.db.dump]\ncommand = 'x'"), "as in [jobs.\"db.dump\"]");
        REFUSED(parse("[jobs.a]\ntimeout = 9s"), "text in quotes");
        REFUSED(parse("[jobs.a]\ncommand = 'x\n"), "f.toml:2: the closing quote is missing");
        REFUSED(parse("[jobs.a]\nlock = {\n  db = 2\n}"), "goes on one line");
        REFUSED(parse("[jobs.a]\ncommand = \"grep \\d\""), "use single quotes");
        REFUSED(parse("[jobs.a]\nshards\u00a0= 2"), "f.toml:2: this line has a no-break space");
        REFUSED(parse("[jobs.a]\n[jobs.a]"), "f.toml:2:");
        REFUSED(parse("\n[jobs.备份]"), "f.toml:2: letters and signs beyond ASCII need straight quotes");
        REFUSED(parse("[\n"), "f.toml:1: a table's name is missing");
    }

    void namesMayBeOfAnyScript() {
        for (const QString& name :
             QStringList{"备份", "größe.täglich:1", "हिन्दी", QString("𠀀").repeated(100)}) {
            QCOMPARE(parse("[jobs.'" + name + "']\ncommand = 'x'").jobs.at(0)->name, name);
        }
        for (const QString& name : QStringList{"", "a b", "a/b", "{a}", QString(101, 'a')}) {
            REFUSED(parse("[jobs.'" + name + "']\ncommand = 'x'"), "cannot be a job's name");
        }
    }

    void aFolderMeansItsVisibleTomlFiles() {
        const QTemporaryDir folder;
        QVERIFY(QDir(folder.path()).mkdir("..data"));
        saveIn(folder, "b.toml", "[jobs.b]\ncommand = 'x'\ndir = 'work'");
        saveIn(folder, "..data/a.toml", "[jobs.a]\ncommand = 'x'");
        saveIn(folder, ".#b.toml", "junk");
        saveIn(folder, "b.toml~", "junk");
        QVERIFY(QFile::link("..data/a.toml", folder.filePath("a.toml")));
        const JobSet set = loadJobs({folder.path(), folder.filePath("b.toml")});
        QVERIFY(set.jobs.size() == 2 && set.jobs[0]->name == "a");
        QCOMPARE(set.jobs[1]->command->dir, folder.filePath("work"));
        QVERIFY(QFile::remove(folder.filePath("..data/a.toml")));
        REFUSED(loadJobs({folder.path()}), "a.toml: cannot read the file");
    }

    void aNameIsUsedOnce() {
        const QTemporaryDir folder;
        const QString first = saveIn(folder, "a.toml", "[jobs.a]\ncommand = 'x'");
        const QString second = saveIn(folder, "b.toml", "\n[jobs.a]\ncommand = 'x'");
        REFUSED(loadJobs({folder.path()}),
                second + ":2: job \"a\": the name is already used at " + first + ":1");
        REFUSED(checkJobSet({callbackJob("a", ""), callbackJob("a", "")}),
                "job \"a\": the name is already used");
    }

    void aCycleIsNamed() {
        REFUSED(parse(chained("in", "'a'") + chained("a", "'b'") + chained("b", "'c'") + chained("c", "'a'")),
                "f.toml:4: job \"a\": after makes a cycle: a -> b -> c -> a");
        REFUSED(parse(chained("a", "'a'")), "a -> a");
        QCOMPARE(
            parse(chained("d", "'b', 'c'") + chained("b", "'a'") + chained("c", "'a'") + chained("a", ""))
                .warnings,
            QStringList());
    }

    void whatIsProbablyNotMeantIsAWarning() {
        const auto warning = [](const QString& keys) {
            return parse("[jobs.a]\ncommand = 'x'\n" + keys).warnings.join('|');
        };
        QVERIFY(warning("schedule = '30 2 * * *'")
                    .startsWith("f.toml:1: job \"a\": the schedule has a fixed hour"));
        QCOMPARE(warning("schedule = '30 2 * * *'\nzone = 'UTC'"), "");
        QCOMPARE(warning("schedule = '30 */2 * * *'"), "");
        QVERIFY(warning("schedule = '@at 2001-01-01T00:00:00Z'").endsWith("never fires again"));
        QVERIFY(warning("after = 'far'").contains("\"far\", which is not among these jobs"));
        QVERIFY(warning("notify = { url = '${U}', on = 'overdue' }").contains("without overdue_after"));
        QCOMPARE(parse("# nothing").warnings, QStringList{"f.toml: the file has no jobs"});
    }

    void theObserverSeesTheKeysAsRead() {
        QJsonObject seen;
        parseJobs("defaults.timeout = '5s'\n[jobs.a]\ncommand = 'x'", "f",
                  [&](const QJsonObject& keys) { seen = keys; });
        QCOMPARE(seen, QJsonObject({{"name", "a"}, {"command", "x"}, {"timeout", "5s"}}));
    }

    void filesAsPeopleSaveThem() {
        const QTemporaryDir folder;
        const QByteArray clean = "[jobs.a] # größe\ncommand = '''\necho é\necho 二'''\n";
        const auto load = [&](const QByteArray& bytes) {
            return loadJobs({saveIn(folder, "a.toml", bytes)}).jobs.at(0);
        };
        const QByteArray windows =
            "\xEF\xBB\xBF" + QByteArray(clean).replace("\n", "\r\n").replace(" = ", "\t=\t");
        QCOMPARE(load(windows.trimmed())->digest, load(clean)->digest);
        QCOMPARE(load(windows)->command->arguments.last(), "echo é\necho 二");
        REFUSED(load(QByteArray("\xFF\xFE[\0j\0", 6)), "UTF-16");
        REFUSED(load("[jobs.a]\n# gr\xF6sse\n"), "a.toml:2: the text is not UTF-8");
    }

    void whatIsPastALimitIsRefused() {
        REFUSED(parse("a" + QString(".a").repeated(100'000) + " = 1"), "nested more than 16");
        REFUSED(parse("a = " + QString(100'000, '[')), "nested more than 16");
        const QTemporaryDir folder;
        const QString path = saveIn(folder, "a.toml", "");
        QVERIFY(QFile::resize(path, (64 << 20) + 1));
        REFUSED(loadJobs({path}), "limit of 64MiB");
    }

    void aLongChainLoadsWithFewWarnings() {
        QString text = "defaults.schedule = '@daily'\n";
        for (int index = 0; index < 5000; ++index) {
            text += chained(QString::number(index), QString("'%1'").arg(index + 1));
        }
        const JobSet set = parse(text);
        QCOMPARE(set.jobs.size(), 5000);
        QCOMPARE(set.warnings.mid(100), QStringList{"and 4901 more warnings"});
    }
};

SOLOCRON_TEST(JobFileTest)

} // namespace solocron::test

#include "job_file_test.moc"
