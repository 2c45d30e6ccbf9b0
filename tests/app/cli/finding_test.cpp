#include "app/cli/terminal.h"

namespace solocron::test {

class FindingTest : public QObject {
    Q_OBJECT

    static QString jobsFile(const QString& word, const QString& timeout) {
        return QString("jobs.pay-in = { schedule = '@every 1h', tags = ['money', 'in'], timeout = '%2', "
                       "command = 'printf \"paid\\\\033[2J\\\\n\"', env = { WORD = '%1' }, labels = { on = "
                       "'a' } }\n"
                       "jobs.pay-out = { tags = ['money'], command = 'echo unpaid; false', labels = { on = "
                       "'b' } }\n"
                       "jobs.brief = { command = 'true', keep_runs = 2, labels = { on = 'a' } }\n")
            .arg(word, timeout);
    }

    /// One field of each item that the command lists.
    QStringList column(const QString& line, const char* field) const {
        QStringList values;
        for (const auto& item : solocron(line + " --json").json()) {
            values += item.toObject().value(field).toVariant().toString();
        }
        return values;
    }

    std::unique_ptr<Cluster> cluster_;
    Terminal solocron;

private Q_SLOTS:
    void initTestCase() {
        cluster_ = std::make_unique<Cluster>(jobsFile("sesame", "1m"));
        cluster_->startNode("alpha", {.arguments = {"--label", "on=a"}});
        cluster_->startNode("beta", {.arguments = {"--label", "on=b"}});
        solocron = {cluster_->url()};
        for (const char* job : {"brief", "brief", "brief", "pay-in", "pay-out"}) {
            solocron(QString("trigger --wait ") + job);
        }
    }

    void cleanupTestCase() { cluster_.reset(); }

    void jobsArePickedByNameTagAndHealth() {
        QCOMPARE(column("jobs PAY-*", "name"), QStringList({"pay-in", "pay-out"}));
        QCOMPARE(column("jobs --tag money --tag in", "name"), QStringList{"pay-in"});
        QCOMPARE(column("jobs --health stuck,Failing", "name"), QStringList{"pay-out"});
        const QString reason = column("jobs pay-out", "health_reason").at(0);
        QVERIFY(!reason.isEmpty() && solocron("jobs pay-out").gave(0, reason));
        QVERIFY(solocron("jobs pay").gave(0, "no job matches"));
    }

    void runsArePickedByNodeAndTime() {
        QCOMPARE(column("runs --node beta", "job"), QStringList{"pay-out"});
        const QString lastBrief = column("runs brief", "finished_at").at(0);
        QCOMPARE(column("runs brief --until " + lastBrief, "job").size(), 2);
        QVERIFY(!column("runs --until " + lastBrief, "job").contains("pay-out"));
    }

    void eventsArePickedByTarget() {
        solocron("resume --all");
        solocron("pause --all --for 1ms");
        QCOMPARE(column("events pay-out", "action"), QStringList({"pause", "trigger"}));
        QCOMPARE(column("events beta", "action"), QStringList{"join"});
    }

    void everyListingThatIsCutSaysSo() {
        for (const char* line : {"runs", "events", "upcoming", "logs --grep paid"}) {
            for (const char* form : {"", " --json"}) {
                const Result cut = solocron(QString(line) + form + " --limit 1");
                QVERIFY2(cut.status == 0 && cut.err.contains("there are more"), line);
            }
            QCOMPARE(solocron(QString(line) + " --limit 100").err, "");
        }
        QCOMPARE(solocron("runs brief --limit 2").err, "");
        QVERIFY(solocron("runs brief --since 7d").err.contains("keeps only its last 2 successful runs"));
    }

    void outputIsSearchedAndStaysText() {
        const Result lines = solocron("logs --grep PAID -i --since 1h");
        QVERIFY(lines.gave(0, column("runs pay-out", "id").at(0) + ": unpaid\n") &&
                lines.gave(0, ": paid\\x1b[2J\n"));
        QCOMPARE(solocron("logs pay-out --grep paid --json").json().at(0)["run"]["node"], "beta");
        QVERIFY(solocron("logs brief --grep paid").gave(0, "no line has that text"));
    }

    void statsOutlastRecordsAndFiringsAreForeseen() {
        qint64 succeeded = 0;
        for (const QString& count : column("stats brief", "succeeded")) {
            succeeded += count.toLongLong();
        }
        QCOMPARE(succeeded, 3);
        QVERIFY(solocron("stats").gave(0, "pay-out"));
        QCOMPARE(column("upcoming", "job"), QStringList(24, "pay-in"));
        QCOMPARE(column("upcoming --until 3h", "at").size(), 3);
    }

    void aChangeIsShownWithoutItsSecret() {
        QVERIFY(solocron("show pay-in").gave(0, "timeout = \"1m\"\n"));
        const QString digest = cluster_->jobField("pay-in", "digest");
        cluster_->write("jobs.toml", jobsFile("sesame2", "2m"));
        EVENTUALLY(cluster_->jobField("pay-in", "digest") != digest);
        const Result history = solocron("show pay-in --history");
        QVERIFY(history.gave(0, "  - timeout = \"1m\"\n  + timeout = \"2m\"\n  * a hidden part changed"));
        const Result json = solocron("show pay-in --history --json");
        QCOMPARE(json.json().at(0)["hidden_changed"], true);
        QVERIFY(!(history.out + json.out).contains("sesame"));
    }

    void badInputGetsOneMessage() {
        const QList<std::pair<QString, QString>> cases{
            {"show breif", "did you mean \"brief\"?"},
            {"stats breif", "did you mean \"brief\"?"},
            {"logs breif --grep x", "did you mean \"brief\"?"},
            {"runs --node alpah", "did you mean \"alpha\"?"},
            {"runs --since 1h --until 2h", "--until"},
            {"jobs pay[", "not a pattern"},
            {"jobs --health green", "--health"},
            {"stats --days 91", "--days"},
            {"upcoming --until 2020-01-01", "has passed"},
            {"logs", "JOB is required"},
            {"logs brief --since 1h", "--grep"},
            {"logs brief --grep x --follow", "--follow"},
            {"logs brief --grep x --run 5", "no run 5"},
        };
        for (const auto& [line, message] : cases) {
            const Result result = solocron(line);
            QVERIFY2(result.gave(2, message) && result.out.isEmpty(), qPrintable(line));
        }
    }
};

SOLOCRON_TEST(FindingTest)

} // namespace solocron::test

#include "finding_test.moc"
