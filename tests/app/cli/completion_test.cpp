#include "app/cli/completion.h"

#include <QTcpServer>

namespace solocron::test {

class CompletionTest : public QObject {
    Q_OBJECT

    QString offered(const QString& line) { return completions(cluster_->url(), line).join(' '); }

    std::optional<Cluster> cluster_;

private Q_SLOTS:
    void initTestCase() {
        cluster_.emplace(
            "[jobs.report]\ncommand = 'true'\ntags = ['money']\n"
            "[jobs.export]\ncommand = 'true'\nparams.format = { choices = ['csv', 'plain text'] }\n"
            "[jobs.reindex]\ncommand = 'true'\n[jobs.'报表']\ncommand = 'true'\n");
        cluster_->startNode("web-1");
    }

    void cleanupTestCase() { cluster_.reset(); }

    void namesComeFromTheCluster() {
        QCOMPARE(offered("solocron runs re"), "reindex report");
        QCOMPARE(offered("solocron logs --follow 报"), "报表");
        QCOMPARE(offered("solocron pause report --for 2h rei"), "reindex");
        QCOMPARE(offered("solocron why 'rep"), "report");
        QCOMPARE(offered("solocron why report "), "");
        QCOMPARE(offered("solocron drain "), "web-1");
        QCOMPARE(offered("solocron forget --node=w"), "web-1");
        const QString id = cluster_->trigger("report").id;
        QCOMPARE(offered("solocron logs report --run "), id);
    }

    void aJobsTagsParametersAndKeysAreOffered() {
        QCOMPARE(offered("solocron jobs --tag "), "money");
        QCOMPARE(offered("solocron trigger export --param "), "format=");
        QCOMPARE(offered("solocron trigger export --param format="), R"(csv plain\ text)");
        QVERIFY(Terminal{cluster_->url()}("trigger export --param format=csv --in 1h --key order-7").gave(0));
        QCOMPARE(offered("solocron cancel export --key "), "order-7");
    }

    void theRedisOnTheLineIsAsked() {
        QCOMPARE(completions({}, "solocron runs rep"), QStringList());
        QCOMPARE(completions({}, "solocron runs --redis " + cluster_->url() + " rep"), QStringList{"report"});
        QCOMPARE(completions({}, "solocron --redis='" + cluster_->url() + "' runs rep"),
                 QStringList{"report"});
        QCOMPARE(offered("solocron runs --redis \"$SOLOCRON_REDIS_URL\" rep"), "report");
        QCOMPARE(offered("solocron --namespace other runs rep"), "");
    }

    void aSilentRedisGivesNothingAndDoesNotHang() {
        QTcpServer silent;
        QVERIFY(silent.listen(QHostAddress::LocalHost));
        QCOMPARE(completions(QString("redis://127.0.0.1:%1").arg(silent.serverPort()), "solocron runs "),
                 QStringList());
    }

    void nothingOnTheLineIsRun() {
        offered("solocron runs --namespace $(touch " + cluster_->path("ran") + ") `touch " +
                cluster_->path("ran") + "` ");
        QVERIFY(!QFile::exists(cluster_->path("ran")));
    }

    void fixedValuesNeedNoRedis_data() {
        QTest::addColumn<QString>("words");
        QTest::newRow("solocron local ") << "stop";
        QTest::newRow("solocron help tri") << "trigger";
        QTest::newRow("solocron --redis x tri") << "trigger";
        QTest::newRow("solocron --na") << "--namespace";
        QTest::newRow("solocron import-crontab --run-on ") << "one all";
        QTest::newRow("solocron node --log-format j") << "json";
        QTest::newRow("solocron runs --outcome s") << "succeeded skipped";
        QTest::newRow("solocron runs --outcome failed,ti") << "failed,timed_out";
        QTest::newRow("solocron runs --since y") << "yesterday";
        QTest::newRow("solocron runs --tz Europe/Berl") << "Europe/Berlin";
        QTest::newRow("solocron runs --limit ") << "";
        QTest::newRow("solocron check ") << "(files)";
        QTest::newRow("solocron node --jobs a.toml ") << "(files)";
        QTest::newRow("solocron exec --key k -- ls -") << "(files)";
    }

    void fixedValuesNeedNoRedis() {
        QFETCH(QString, words);
        QCOMPARE(completions({}, QTest::currentDataTag()).join(' '), words);
    }
};

SOLOCRON_TEST(CompletionTest)

} // namespace solocron::test

#include "completion_test.moc"
