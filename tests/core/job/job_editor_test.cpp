#include "job/files/job_editor.h"

#include "base/error.h"
#include "support/main/suite.h"

#include <QJsonDocument>

namespace solocron {

class JobEditorTest : public QObject {
    Q_OBJECT

    static QJsonObject keysFrom(const QString& json) {
        return QJsonDocument::fromJson(QString(json).replace('\'', '"').toUtf8()).object();
    }

private Q_SLOTS:
    void anEditRewritesOnlyWhatDiffers_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("keys");
        QTest::addColumn<QString>("after");
        QTest::newRow("a value") << "# top\n[jobs.a] # mine\ncommand   =  'x # y'  # why\ntimeout = "
                                    "1_0\n\n[jobs.b]\ncommand = 'x'\n"
                                 << "{'command': 'z', 'timeout': 10}"
                                 << "# top\n[jobs.a] # mine\ncommand   =  \"z\"  # why\ntimeout = "
                                    "1_0\n\n[jobs.b]\ncommand = 'x'\n";
        QTest::newRow("a new key")
            << "[jobs.a]\n  command = 'x'\n\n# of b\n[jobs.b]\ncommand = 'x'"
            << "{'command': 'x', 'tags': ['t']}"
            << "[jobs.a]\n  command = 'x'\n  tags = [\"t\"]\n\n# of b\n[jobs.b]\ncommand = 'x'\n";
        QTest::newRow("a removed key") << "[jobs.a]\n# above\nretries = 2 # flaky\ncommand = 'x'\n"
                                       << "{'command': 'x'}" << "[jobs.a]\n# above\n# flaky\ncommand = 'x'\n";
        QTest::newRow("comments in a list")
            << "[jobs.a]\ntags = [\n 'p]', # one\n 'q', # two\n] # all\n"
            << "{'tags': ['r']}" << "[jobs.a]\n# one\n# two\ntags = [\"r\"] # all\n";
        QTest::newRow("a string that looks like a job")
            << "[jobs.b]\nstdin = \"\"\"\n[jobs.a]\nretries = 1 \\\"\"\"\n\"\"\"\"\n[jobs.a]\nretries = 1\n"
            << "{'retries': 2}"
            << "[jobs.b]\nstdin = \"\"\"\n[jobs.a]\nretries = 1 \\\"\"\"\n\"\"\"\"\n[jobs.a]\nretries = 2\n";
        QTest::newRow("a table of its own")
            << "[jobs.a]\ncommand = 'x'\n[jobs.a.env]\nA = 1 # a\nB = 2\n"
            << "{'command': 'x', 'env': {'A': 1, 'C': 3}, 'retries': 1}"
            << "[jobs.a]\ncommand = 'x'\nretries = 1\n[jobs.a.env]\nA = 1 # a\nC = 3\n";
        QTest::newRow("dotted keys") << "[jobs]\n\"a\" . env.A = 1\nb.command = 'x'\n"
                                     << "{'env': {'B': 2}}"
                                     << "[jobs]\na.env.B = 2\nb.command = 'x'\n";
        QTest::newRow("on one line") << "jobs = { a = { retries = 1 }, b = {} } # all\n"
                                     << "{'retries': 2}"
                                     << "jobs = { a = { retries = 2 }, b = {} } # all\n";
        QTest::newRow("a table that only its members name")
            << "[jobs.a]\n[jobs.a.params.x]\ndefault = 1\n"
            << "{'params': {'x': {'default': 1}, 'y': {}}}"
            << "[jobs.a]\n[jobs.a.params]\ny = {}\n\n[jobs.a.params.x]\ndefault = 1\n";
        QTest::newRow("an emptied table") << "[jobs.a]\nlock.key = 'k' # old\n"
                                          << "{'lock': {}}"
                                          << "[jobs.a]\nlock = {}\n# old\n";
        QTest::newRow("a script") << "[jobs.a]\ncommand = 'x'\n"
                                  << "{'command': 'x\\ny\\n'}"
                                  << "[jobs.a]\ncommand = '''\nx\ny\n'''\n";
        QTest::newRow("CRLF") << "[jobs.a]\r\nretries = 1 # r\r\n"
                              << "{'retries': 2, 'shards': 3}"
                              << "[jobs.a]\r\nretries = 2 # r\r\nshards = 3\r\n";
        QTest::newRow("a new job") << "[jobs.b]\ncommand = 'x'\n"
                                   << "{'command': 'y'}"
                                   << "[jobs.b]\ncommand = 'x'\n\n[jobs.a]\ncommand = \"y\"\n";
    }

    void anEditRewritesOnlyWhatDiffers() {
        QFETCH(QString, before);
        QFETCH(QString, keys);
        const QString after = withJob(before, "jobs.toml", "a", keysFrom(keys));
        QTEST(after, "after");
        QCOMPARE(writtenJob(after, "jobs.toml", "a")->keys, keysFrom(keys));
    }

    void aDeletedJobTakesOnlyItsOwnLines() {
        const QString text =
            "# top\n[jobs.ab]\ncommand = 'x'\n\n[jobs.a]\n# inner\ncommand = 'x'\n\n# of b\n[jobs.b]\n"
            "command = 'x'\n[[jobs.a.notify]]\nurl = 'http://a'\n";
        QCOMPARE(withoutJob(text, "jobs.toml", "a"),
                 "# top\n[jobs.ab]\ncommand = 'x'\n\n# of b\n[jobs.b]\ncommand = 'x'\n");
        QCOMPARE(withoutJob("[jobs.a]\ncommand = 'x'", "jobs.toml", "a"), "");
        QCOMPARE(withoutJob("[jobs]\na = {}\nb = {}\n", "jobs.toml", "a"), "[jobs]\nb = {}\n");
    }

    void aBrokenFileIsRefusedByNameAndLine() {
        try {
            withJob("[jobs.a]\ncommand = ", "jobs.toml", "a", {});
            QFAIL("it was accepted");
        } catch (const InputError& error) {
            QVERIFY(error.message().startsWith("jobs.toml:2: "));
        }
    }
};

SOLOCRON_TEST(JobEditorTest)

} // namespace solocron

#include "job_editor_test.moc"
