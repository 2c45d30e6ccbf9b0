#include "app/cli/screen.h"

#include <QRegularExpression>

namespace solocron::test {

/// What a person sees on a terminal, against what a pipe gets.
class ScreenTest : public QObject {
    Q_OBJECT

    static constexpr const char* longName = "export-customer-invoices-to-the-warehouse-every-night";

    static QString jobs() {
        return QString(R"([jobs.%1]
                          schedule = '0 30 2 * * MON-FRI'
                          zone = 'America/Argentina/Buenos_Aires'
                          command = 'printf "no newline"; exit 3'
                          [jobs."每晚生成销售报表"]
                          command = 'true'
                          [jobs.hold]
                          lock = { key = 'a:named:lock:with:a:long:key' }
                          command = '%2'
                          [jobs.once]
                          schedule = '@at 2099-01-15T09:00:00Z'
                          command = 'true')")
            .arg(longName, untilGo);
    }

    /// The widest line that is not a message. The only wide characters here are Chinese.
    static qsizetype widest(const QString& text) {
        qsizetype widest = 0;
        for (const QString& line : text.split('\n')) {
            const auto wide =
                std::ranges::count(line, QChar::Script_Han, [](QChar each) { return each.script(); });
            widest = line.startsWith("solocron: ") ? widest : std::max<qsizetype>(widest, line.size() + wide);
        }
        return widest;
    }

    Result screen(const QString& line, int columns = 80) { return onScreen(cluster_->url(), line, columns); }

    std::optional<Cluster> cluster_;
    Run failed_;

private Q_SLOTS:
    void initTestCase() {
        cluster_.emplace(jobs());
        cluster_->startNode("worker-7f9c6b5d4-x2k8q",
                            {.arguments = {"--label", "role=db", "zone=eu-west-1a"}});
        cluster_->trigger(longName);
        cluster_->trigger("每晚生成销售报表");
        cluster_->trigger("hold");
        failed_ = cluster_->awaitRecords(longName, Outcome::Failed).front();
        cluster_->awaitRunning("hold");
    }

    void cleanupTestCase() {
        cluster_->write("go", "");
        cluster_.reset();
    }

    void everyTableFits_data() {
        QTest::addColumn<QString>("command");
        for (const char* command :
             {"jobs", "nodes", "runs", "locks", "events", "doctor", "stats", "upcoming --until 7d"}) {
            QTest::newRow(command) << QString("solocron ") + command;
        }
    }

    void everyTableFits() {
        QFETCH(QString, command);
        for (const int columns : {40, 80, 120}) {
            const QString text = screen(command, columns).out;
            QVERIFY2(text.count('\n') > 1 && widest(text) <= columns, qPrintable(text));
        }
    }

    void whatOneWouldCopyStaysInOnePiece() {
        const QString runs = screen("solocron runs").out;
        for (const QString& word : {failed_.id, QString(longName), QString("worker-7f9c6b5d4-x2k8q")}) {
            QVERIFY2(runs.contains(word), qPrintable(runs));
        }
        QVERIFY(screen("solocron jobs").gave(0, longName));
        const QString value =
            Terminal{cluster_->url()}("locks --json").item("kind", "lock")["value"].toString();
        QVERIFY(screen("solocron locks").gave(0, value));
    }

    void aColumnThatIsLeftOutIsNamed() {
        const Result narrow = screen("solocron nodes");
        QVERIFY(narrow.gave(0, "no room for HOST") && narrow.out.count("HOST") == 1);
        QVERIFY(narrow.gave(0, "role=db,zone=eu-west-1a"));
        QVERIFY(!screen("solocron nodes", 250).out.contains("no room"));
        QVERIFY(!screen("COLUMNS=250 solocron nodes").out.contains("no room"));
    }

    void aPipeGetsWholeRowsInUtc() {
        const QString text = screen("TZ=Asia/Tokyo solocron jobs | cat", 40).out;
        QCOMPARE(text.count('\n'), 5);
        QVERIFY2(text.contains(QRegularExpression("\nonce .*Z +.* 2099-01-15T09:00:00Z")), qPrintable(text));
    }

    void aTerminalShowsLocalTimesAndJsonDoesNot() {
        QVERIFY(screen("TZ=Asia/Tokyo solocron jobs", 900).gave(0, "2099-01-15T18:00:00+09:00"));
        QVERIFY(screen("TZ=Asia/Tokyo solocron jobs").gave(0, "18:00:00"));
        QVERIFY(screen("TZ=Asia/Tokyo solocron why once").gave(0, "2099-01-15T18:00:00+09:00"));
        QVERIFY(screen("TZ=Asia/Tokyo solocron why once --tz utc").gave(0, "2099-01-15T09:00:00Z"));
        QVERIFY(screen("SOLOCRON_TZ=Asia/Kolkata solocron jobs | cat").gave(0, "2099-01-15T14:30:00+05:30"));
        QVERIFY(
            screen("solocron jobs --json --tz Asia/Tokyo").gave(0, R"("next_at":"2099-01-15T09:00:00Z")"));
        QVERIFY(screen("SOLOCRON_TZ=Mars/Base solocron jobs").gave(2, "SOLOCRON_TZ: unknown zone"));
    }

    void sentencesWrap() {
        for (const QString& command : {QString("status"), QString("why ") + longName}) {
            const QString text = screen("solocron " + command).out;
            QVERIFY2(text.contains("exit") && widest(text) <= 80, qPrintable(text));
        }
    }

    void aStatusLineStartsOnALineOfItsOwn() {
        const QString logs = QString("solocron logs ") + longName;
        QVERIFY(screen(logs).gave(0, "no newline\nsolocron: run "));
        QVERIFY(screen(logs + " 2>&1 | cat").gave(0, "no newline\nsolocron: run "));
        QVERIFY(screen(QString("solocron trigger --wait ") + longName).gave(1, "no newline\nsolocron: run "));
        const Result apart = Terminal{cluster_->url()}.run({"logs", longName});
        QCOMPARE(apart.out, "no newline");
        QVERIFY(apart.err.startsWith("solocron: "));
    }

    void helpFits() {
        for (const char* topic : {"", "node", "runs", "times"}) {
            const QString text = screen(QString("solocron help ") + topic).out.section("Examples:", 0, 0);
            QVERIFY2(text.count('\n') > 5 && widest(text) <= 80, qPrintable(text));
        }
    }
};

SOLOCRON_TEST(ScreenTest)

} // namespace solocron::test

#include "screen_test.moc"
