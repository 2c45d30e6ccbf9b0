#include "bench/main/starts.h"
#include "support/main/paths.h"
#include "support/main/suite.h"

#include <QJsonDocument>
#include <QProcess>
#include <QTemporaryDir>
#include <QTemporaryFile>

namespace solocron::bench {

/// Fields and counts, never speed.
class SmokeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void loadAccountsForEveryFiring() {
        const QTemporaryDir folder;
        QProcess bench;
        bench.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        bench.start("env", QStringList{"TMPDIR=" + folder.path(), test::programPath("solocron-bench")} +
                               QString("load --jobs 20 --warmup 0 --seconds 2").split(' '));
        QVERIFY(bench.waitForFinished(4 * test::patienceMs));
        QCOMPARE(bench.exitCode(), 0);
        const QJsonObject line = QJsonDocument::fromJson(bench.readLine()).object();
        QVERIFY(bench.atEnd());
        for (const char* field :
             {"started_per_s", "store_ops_per_s", "redis_commands_per_run", "redis_us_per_run", "redis_mb"}) {
            QVERIFY2(line[field].toDouble() > 0, field);
        }
        QVERIFY(line["late_ms"]["p50"].toDouble(-1) >= 0);
        QCOMPARE(line["rss_mb"].toArray().size(), 3);
        QCOMPARE(line["duplicates"].toInt(-1), 0);
        QCOMPARE(line["accounting"]["unaccounted"].toInt(-1), 0);
        const int ran = qRound(line["due_ran_pct"].toDouble() * 40 / 100);
        QVERIFY(ran > 0 && ran + line["accounting"]["did_not_run"].toInt() <= 40);
        QVERIFY(QDir(folder.path()).isEmpty());
    }

    void theTallySeesDuplicatesGapsAndLateness() {
        const std::vector<StartRecord> records{{0, 99, 99'000'100},
                                               {0, 100, 100'000'250},
                                               {1, 100, 100'001'500},
                                               {1, 100, 100'700'001},
                                               {0, 101, 106'000'000}};
        QTemporaryFile file;
        QVERIFY(file.open());
        file.write(reinterpret_cast<const char*>(records.data()),
                   std::ssize(records) * qint64(sizeof(StartRecord)));
        file.close();
        Tally tally{{100, 102}, 105};
        const Firings firings = tally.read({file.fileName()}, 2);
        QCOMPARE(firings.gaps(0, tally.window), std::vector<qint64>{});
        QCOMPARE(firings.gaps(1, tally.window), std::vector<qint64>{101});
        QCOMPARE(QJsonDocument(tally.toJson(2)).toJson(QJsonDocument::Compact),
                 R"({"due_ran_pct":50,"duplicates":1,"late_ms":{"max":700.001,"p50":1.5,"p99":700},)"
                 R"("started_per_s":1.5,"starts_by_node":[3]})");
    }
};

SOLOCRON_TEST(SmokeTest)

} // namespace solocron::bench

#include "smoke_test.moc"
