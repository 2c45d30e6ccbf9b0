#include "ui/models/tables/chain_model.h"
#include "ui/widgets/basic/notice.h"
#include "ui/widgets/charts/chain_overview.h"
#include "ui/widgets/timeline/timeline.h"
#include "ui/window/desk.h"

#include <QDateTimeEdit>
#include <QLabel>

namespace solocron::ui {

using namespace test;

class BadNightTest : public QObject {
    Q_OBJECT

    static QString chainCell(Desk& desk, const QString& job) {
        return cellOf(desk.table("chain"), job, ChainModel::OutcomeColumn).text;
    }

private Q_SLOTS:
    void init() { forgetSettings(); }

    void theWindowOpensOnAFailedChainsCauseAndOneClickMendsIt() {
        const QString jobs = R"(
            jobs.extract = { command = "echo reading; echo '<b>disk full'; test -e $DIR/room", timeout = "%1" }
            jobs.load = { command = "true", after = ["extract"] }
            jobs.report = { command = "true", after = ["load"] })";
        Cluster cluster(jobs.arg("5m"));
        cluster.startNode("a");
        const QString digest = cluster.jobField("extract", "digest");
        cluster.write("jobs.toml", jobs.arg("1m"));
        EVENTUALLY(cluster.jobField("extract", "digest") != digest);
        cluster.trigger("extract");
        const Run failed = cluster.awaitRecords("extract", Outcome::Failed).front();

        Desk desk(cluster);
        EVENTUALLY(keysOf(*desk.table("attention").model()) ==
                   QStringList{"job extract", "job load", "job report"});
        desk.awaitText("why", "failed on a: exit status 1.");
        QVERIFY(!desk.text("why").contains("solocron"));
        desk.awaitText("lastLines", "reading\n<b>disk full");
        desk.awaitText("change", "from a, and it has not succeeded since:\ntimeout: \"5m\" → \"1m\"");
        EVENTUALLY(chainCell(desk, "extract") == "Failed" && chainCell(desk, "report") == "Blocked");
        clickRow(desk.table("attention"), "job report");
        desk.awaitText("mend", "Run extract again");
        desk.awaitText("lastLines", "disk full");

        cluster.write("room", {});
        click(desk.window, "mend");
        EVENTUALLY(chainCell(desk, "report") == "Succeeded");
        QCOMPARE(cluster.records("report").front().scheduledAt, failed.scheduledAt);
        desk.awaitText("verdict", "Everything is fine");
        clickRow(desk.table("chain"), "load");
        desk.awaitText("runTitle", "load");
    }

    void theOverviewOfALongChainLeadsToWhereItBroke() {
        QString jobs = "jobs.step-0.command = 'true'\n";
        for (int step = 1; step < 200; ++step) {
            jobs += QString("jobs.step-%1 = { command = '%2', after = ['step-%3'] }\n")
                        .arg(step)
                        .arg(step == 3 ? "false" : "true")
                        .arg(step - 1);
        }
        Cluster cluster(jobs);
        cluster.startNode("a");
        cluster.trigger("step-0");
        cluster.awaitRecords("step-3", Outcome::Failed);
        Desk desk(cluster);
        desk.awaitText("tally", "196 blocked · 1 failed · 3 succeeded");
        QCOMPARE(desk.table("attention").model()->rowCount(), 5);
        auto& overview = shown<ChainOverview>(desk.window, "overview");
        QTest::mouseClick(&overview, Qt::LeftButton, {}, {overview.width() - 1, 5});
        QVERIFY(desk.table("chain").visibleKeys().contains("step-199"));
        QCOMPARE(cellOf(desk.table("chain"), "step-199", ChainModel::OutcomeColumn).detail, "by step-3");
    }

    void eachFailedShardIsRunAgainInTurn() {
        Cluster cluster("jobs.resize = { command = 'test $SOLOCRON_SHARD = 0 -o -e $DIR/ok', shards = 3 }");
        cluster.startNode("a");
        cluster.trigger("resize");
        cluster.awaitRecords("resize", Outcome::Failed, 2);
        cluster.write("ok", {});
        Desk desk(cluster);
        desk.awaitText("mend", "Run shard ");
        const QString first = desk.text("mend");
        click(desk.window, "mend");
        const Run again = cluster.awaitRecords("resize", Outcome::Succeeded, 2).back();
        EVENTUALLY(desk.text("mend").startsWith("Run shard ") && desk.text("mend") != first);
        click(desk.window, "mend");
        desk.awaitText("verdict", "Everything is fine");
        QCOMPARE(cluster.records("resize").size(), 5U);
        const Table& history = desk.table("history");
        EVENTUALLY(cellOf(history, again.id, RunsModel::TimeColumn).detail == "shard " + again.part);
        QVERIFY(!cellOf(history, again.id, RunsModel::UsedColumn).text.isEmpty());
        EVENTUALLY(shown(desk.window, "trend").accessibleDescription() == "2 of 5 went wrong");
    }

    void aHungRunShowsItsProgressAndIsCancelledFromItsPane() {
        Cluster cluster(
            R"(jobs.sync = { command = "echo '::progress 1/4 contacts'; echo waiting; sleep 600", slow_after = "1s" })");
        cluster.startNode("a");
        cluster.trigger("sync");
        Desk desk(cluster);
        desk.awaitText("slow", "1 slow");
        click(desk.window, "verdict");
        desk.awaitText("lastLines", "waiting");
        desk.awaitText("progress", "1/4 contacts");
        desk.awaitText("outlook", "Should end in ");
        QCOMPARE(shown<Notice>(desk.window, "why").look().tone, Tone::Warning);
        click(desk.window, "mend");
        desk.awaitText("consequence", "has been going on a for ");
        desk.acceptDialog();
        cluster.awaitRecords("sync", Outcome::Cancelled);
        EVENTUALLY(desk.table("attention").model()->rowCount() == 0);
    }

    void neitherPausingEverythingNorRemovingAJobHidesTrouble() {
        const QString broken = "jobs.broken = { command = 'echo no disk; false' }\n";
        Cluster cluster(broken + "jobs.hung = { command = 'sleep 600' }");
        cluster.startNode("a");
        cluster.trigger("broken");
        cluster.trigger("hung");
        cluster.awaitRecords("broken", Outcome::Failed);
        cluster.awaitRunning("hung");
        blockOn(cluster.operations().pause({store::allJobs}, {}, {}));
        cluster.write("jobs.toml", broken);
        Desk desk(cluster);
        desk.awaitText("failing", "1 failing");
        Table& attention = desk.table("attention");
        EVENTUALLY(attention.model()->rowCount() == 3);
        clickRow(attention, "job broken");
        desk.awaitText("lastLines", "no disk");
        clickRow(attention, "job hung");
        desk.awaitText("mend", "Cancel the run");
        click(desk.window, "mend");
        desk.acceptDialog();
        cluster.awaitRecords("hung", Outcome::Cancelled);
    }

    void aLockWithNoExpiryIsReleasedFromThePaneOfTheJobThatItStops() {
        Cluster cluster("jobs.tidy = { command = 'true', schedule = '@every 1s', lock.key = 'left' }");
        cluster.redis().call({"SET", "left", "1"});
        cluster.startNode("a");
        Desk desk(cluster);
        desk.selectJob("tidy");
        desk.awaitText("mend", "Release the lock");
        QVERIFY(!desk.text("why").contains("solocron"));
        click(desk.window, "mend");
        desk.acceptDialog();
        cluster.awaitRecords("tidy", Outcome::Succeeded);
    }

    void aDeadNodeHeadsItsJobsIsMarkedOnTheTimelineAndCanBeForgotten() {
        Cluster cluster("jobs.train = { command = 'true', labels.role = 'gpu' }");
        cluster.startNode("a");
        cluster.startNode("b", {.arguments = {"--label", "role=gpu"}}).kill();
        Desk desk(cluster);
        const Timeline& timeline = *desk.window.findChild<Timeline*>();
        desk.awaitText("silent", "1 silent");
        desk.showPage("Timeline");
        EVENTUALLY(timeline.lanes().size() == 2 && timeline.lanes()[1].silentSince &&
                   !timeline.lanes()[0].silentSince);
        desk.showPage("Attention");
        EVENTUALLY(keysOf(*desk.table("attention").model()) == QStringList{"node b", "job train"});
        clickRow(desk.table("attention"), "job train");
        EVENTUALLY(!desk.action("trigger").isEnabled() &&
                   desk.action("trigger").toolTip().contains("role=gpu"));
        clickRow(desk.table("attention"), "node b");
        desk.awaitText("cause", "Silent for ");
        click(desk.window, "mend");
        desk.acceptDialog();
        EVENTUALLY(desk.window.session().nodes().find("b") == nullptr);
    }

    void aReadOnlyWindowShowsTheCauseAndSaysWhyItCannotMend() {
        Cluster cluster("jobs.broken.command = 'echo oops; false'");
        cluster.startNode("a");
        cluster.trigger("broken");
        cluster.awaitRecords("broken", Outcome::Failed);
        Desk desk(cluster, {.readOnly = true});
        desk.awaitText("lastLines", "oops");
        const QWidget& mend = shown(desk.window, "mend");
        QVERIFY(!mend.isEnabled() && mend.toolTip().contains("read-only"));
        QCOMPARE(mend.toolTip(), desk.action("rerun").toolTip());
    }

    void aTriggerFormChecksTheParametersAndRunsNowOrLater() {
        Cluster cluster(R"(
            [jobs.export]
            command = "true"
            params.customer = { pattern = "[0-9]+" }
            params.format = { choices = ["csv", "pdf"], default = "csv" })");
        cluster.startNode("a");
        Desk desk(cluster);
        desk.selectJob("export");
        desk.clickAction("trigger");
        desk.acceptDialog();
        desk.awaitText("notice", "needs a value");
        typeInto(desk.dialog(), "param.customer", "4x");
        desk.acceptDialog();
        desk.awaitText("notice", "[0-9]+");
        typeInto(desk.dialog(), "param.customer", "41");
        QTest::keyClick(&shown(desk.dialog(), "param.format"), Qt::Key_Down);
        desk.acceptDialog();
        QCOMPARE(cluster.awaitRecords("export", Outcome::Succeeded).front().params,
                 (TextMap{{"customer", "41"}, {"format", "pdf"}}));

        for (const char* result : {"Triggered export for ", "already has this key"}) {
            desk.pressShortcut("triggerWith");
            typeInto(desk.dialog(), "param.customer", "42");
            typeInto(desk.dialog(), "delay", "2h");
            typeInto(desk.dialog(), "key", "order-42");
            desk.acceptDialog();
            desk.awaitText("result", result);
        }
        desk.showPage("Timeline");
        click(desk.window, "next24");
        const QAbstractItemModel& upcoming = *desk.table("upcoming").model();
        EVENTUALLY(upcoming.rowCount() == 1);
        QVERIFY(upcoming.index(0, 0)
                    .data(Qt::AccessibleTextRole)
                    .toString()
                    .contains(QRegularExpression("in (2 h|1 h 59)")));
    }

    void theSelectedRunStartsABackfillAndASuccessIsRepeatedOnlyAfterAsking() {
        Cluster cluster("jobs.daily = { command = 'true', schedule = '0 0 1 1 *' }");
        cluster.startNode("a");
        const Instant firing = fromEpochMs(1'577'836'800'000);
        Desk desk(cluster);
        client::Console console({{.url = cluster.url()}});
        blockOn(console.backfill("daily", firing, firing));
        const Run run = cluster.awaitRecords("daily", Outcome::Succeeded).front();
        desk.showPage("Runs");
        clickRow(desk.table("runs"), run.id);
        desk.pressShortcut("backfill");
        QCOMPARE(shown<QDateTimeEdit>(desk.dialog(), "from").dateTime().toMSecsSinceEpoch(), epochMs(firing));
        desk.dialog().reject();
        desk.pressShortcut("rerun");
        desk.awaitText("consequence", "done twice");
        QCOMPARE(cluster.records("daily").size(), 1U);
        desk.acceptDialog();
        QCOMPARE(cluster.awaitRecords("daily", Outcome::Succeeded, 2).back().scheduledAt, firing);
    }

    void aNodeShowsItsRunsFirstAndCancelsOnlyItsOwn() {
        Cluster cluster("jobs.idle.command = 'true'\njobs.watch = { command = 'sleep 600', run_on = 'all' }");
        cluster.startNodes(2);
        Desk desk(cluster);
        desk.showPage("Nodes");
        clickRow(desk.table("nodes"), "b");
        Table& table = desk.table("nodeJobs");
        EVENTUALLY(keysOf(*table.model()) == QStringList{"idle", "watch"});
        cluster.trigger("watch");
        EVENTUALLY(keysOf(*table.model()) == QStringList{"watch", "idle"} &&
                   cluster.running("watch").size() == 2);
        QVERIFY(cellOf(table, "watch", NodeJobsModel::RunningColumn).text.startsWith("For "));
        QVERIFY(table.isColumnHidden(NodeJobsModel::DefinitionColumn));
        clickRow(table, "watch");
        desk.clickAction("cancel");
        desk.acceptDialog();
        desk.awaitText("result", "Cancelled 1 run");
        QCOMPARE(cluster.running("watch").size(), 1U);
        QCOMPARE(cluster.running("watch").front().node, "a");
    }

    void aSelectionOutlastsTheTicksAndTheTimelinesRowsKeepStill() {
        QString jobs = "defaults.command = 'true'\njobs.yearly.schedule = '0 0 1 1 *'\n";
        for (int job = 0; job < 24; ++job) {
            jobs += QString("jobs.j%1.schedule = '%2/4 * * * * *'\n").arg(job).arg(job % 4);
        }
        Cluster cluster(jobs);
        cluster.startNode("a");
        Desk desk(cluster);
        desk.selectJob("yearly");
        desk.awaitText("why", "It has not run yet");
        QLabel& label = *shown(desk.window, "why").findChild<QLabel*>();
        const QString before = label.text();
        label.setSelection(3, 11);
        EVENTUALLY(label.text() != before);
        QCOMPARE(label.selectedText(), "has not run");

        desk.showPage("Timeline");
        auto& timeline = *desk.window.findChild<Timeline*>();
        const auto rows = [&] {
            QStringList names;
            std::ranges::transform(timeline.coming(), std::back_inserter(names), &Timeline::Coming::job);
            return names;
        };
        cluster.awaitHeartbeats({"a"}, 1s);
        const QStringList first = rows();
        cluster.awaitHeartbeats({"a"}, 1500ms);
        QCOMPARE(rows(), first);
        QTest::mouseClick(&timeline, Qt::LeftButton, {}, timeline.placeOfOthers().center().toPoint());
        EVENTUALLY(desk.table("upcoming").model()->rowCount() >= 24);
    }
};

SOLOCRON_TEST(BadNightTest)

} // namespace solocron::ui

#include "bad_night_test.moc"
