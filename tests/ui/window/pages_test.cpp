#include "ui/theme/theme.h"
#include "ui/widgets/timeline/timeline.h"
#include "ui/window/dashboard.h"
#include "ui/window/notifier.h"
#include "ui/window/one_node_suite.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QSignalSpy>
#include <QTabBar>

#include <csignal>

namespace solocron::ui {

using namespace test;

class PagesTest : public OneNodeSuite {
    Q_OBJECT

    QString jobs() const override {
        return R"(
        [jobs.broken]
        description = "<h1>Not a heading</h1>"
        command = "echo '<i>disk full</i>'; exit 3"
        [jobs.fine]
        schedule = "0 0 1 1 *"
        command = "true"
        [jobs.gated]
        command = "echo '::progress 1/2 <b>waiting'; echo first; until [ -e $DIR/gate ]; do sleep 0.05; done; echo second"
        [jobs.retried]
        command = "false"
        retries = 1
        retry_delay = "1h"
    )";
    }

    Run runOnce(const QString& job, Outcome outcome) {
        cluster_->trigger(job);
        return cluster_->awaitRecords(job, outcome).back();
    }

    void showTab(int index) {
        auto* tabs = shown(desk_->window, "jobTabs").findChild<QTabBar*>();
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
    }

private Q_SLOTS:

    void threeClicksLeadFromAFailureToItsOutput() {
        desk_->awaitText("verdict", "Everything is fine");
        const QSignalSpy notifications(desk_->window.findChild<Notifier*>(), &Notifier::notified);
        const Run run = runOnce("broken", Outcome::Failed);
        desk_->awaitText("verdict", "1 job needs attention");
        click(desk_->window, "failing");
        QCOMPARE(keysOf(*desk_->table("jobs").model()), QStringList{"broken"});
        clickRow(desk_->table("jobs"), "broken");
        desk_->awaitText("why", "exit status 3.");
        clickRow(desk_->table("history"), run.id);
        desk_->awaitText("output", "<i>disk full</i>");
        desk_->awaitText("runOutcome", "on a: exit status 3");
        EVENTUALLY(notifications.count() == 1);
        QCOMPARE(notifications[0][0], "broken needs attention");
    }

    void aBarInTheStripOpensItsRun() {
        const Run run = runOnce("fine", Outcome::Succeeded);
        EVENTUALLY(desk_->jobCell("fine", JobsModel::RecentColumn).runs.size() == 1 &&
                   desk_->jobCell("fine", JobsModel::RecentColumn).runs[0].finishedAt);
        Table& table = desk_->table("jobs");
        const QRect cell =
            table.visualRect(desk_->window.session().jobs().indexOf("fine", JobsModel::RecentColumn));
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, {cell.right() - 11, cell.center().y()});
        EVENTUALLY(desk_->table("runs").currentKey() == run.id);
        click(desk_->window, "showJob");
        desk_->awaitText("jobTitle", "fine");
    }

    void thePaneHasTheDefinitionTheNextFiringsAndQueuedRetries() {
        desk_->selectJob("retried");
        runOnce("retried", Outcome::Failed);
        const Table& history = desk_->table("history");
        EVENTUALLY(cluster_->queued("retried").size() == 1);
        const QString retry = cluster_->queued("retried").front().id;
        EVENTUALLY(cellOf(history, retry, RunsModel::OutcomeColumn).detail.startsWith("starts in "));
        QCOMPARE(cellOf(history, retry, RunsModel::JobColumn).detail, "trigger · attempt 2");

        desk_->selectJob("fine");
        showTab(2);
        EVENTUALLY(shown(desk_->window, "nextFirings").findChildren<QLabel*>().size() == 10);
        click(desk_->window, "explain");
        desk_->awaitText("whyThen", ".");
        showTab(3);
        desk_->awaitText("definition", "schedule = \"0 0 1 1 *\"");
    }

    void outputIsLiveAndRunsAreFilteredByOutcome() {
        const Run failed = runOnce("broken", Outcome::Failed);
        cluster_->trigger("gated");
        desk_->showPage("Runs");
        clickRow(desk_->table("runs"), cluster_->awaitRunning("gated").id);
        desk_->awaitText("output", "first");
        desk_->awaitText("runOutcome", "Running");
        cluster_->write("gate", {});
        desk_->awaitText("output", "first\nsecond\n");
        desk_->awaitText("runOutcome", "Succeeded");
        QTest::keyClicks(&shown<QComboBox>(desk_->window, "outcome"), "Went");
        EVENTUALLY(keysOf(*desk_->table("runs").model()) == QStringList{failed.id});
    }

    void aRunsProgressIsLiveAndItsCostFollows() {
        const auto shows = [this](const QString& text) {
            return std::ranges::any_of(desk_->window.findChildren<QLabel*>(), [&](const QLabel* label) {
                return label->isVisible() && label->text().contains(text);
            });
        };
        cluster_->trigger("gated");
        desk_->showPage("Runs");
        clickRow(desk_->table("runs"), cluster_->awaitRunning("gated").id);
        EVENTUALLY(shows("1/2 <b>waiting"));
        cluster_->write("gate", {});
        EVENTUALLY(shows(" of CPU · "));
    }

    void theTimelineLeadsToARun() {
        const Run run = runOnce("fine", Outcome::Succeeded);
        desk_->showPage("Timeline");
        auto& timeline = *desk_->window.findChild<Timeline*>();
        EVENTUALLY(!timeline.placeOf(run.id).isNull());
        QTest::mouseClick(&timeline, Qt::LeftButton, {}, timeline.placeOf(run.id).center().toPoint());
        desk_->awaitText("runTitle", "fine");
    }

    void eachNodeHasItsOwnTableAndItsFaultsShow() {
        desk_->showPage("Nodes");
        const Table& table = desk_->table("nodeJobs");
        EVENTUALLY(table.model()->rowCount() == 4);
        runOnce("broken", Outcome::Failed);
        EVENTUALLY(cellOf(table, "broken", NodeJobsModel::LastColumn).text == "Failed");

        cluster_->write("newer.toml", "[jobs.broken]\ncommand = 'true'");
        cluster_->startNode("b", {.jobs = "newer.toml"});
        EVENTUALLY(cellOf(table, "broken", NodeJobsModel::DefinitionColumn).text == "Outdated");
        clickRow(desk_->table("nodes"), "b");
        EVENTUALLY(keysOf(*table.model()) == QStringList{"broken"});
        QCOMPARE(cellOf(table, "broken", NodeJobsModel::LastColumn).text, "No run yet");
        cluster_->write("newer.toml", "[jobs.broken]\ncomand = 'true'");
        desk_->awaitText("nodeError", "comand");

        cluster_->node("a").signal(SIGSTOP);
        desk_->awaitText("silent", "1 silent");
        click(desk_->window, "silent");
        QCOMPARE(keysOf(*desk_->table("nodes").model()), QStringList{"a"});
    }

    void whileRedisIsAwayTheDataDimsAndNothingCanBeDone() {
        desk_->selectJob("fine");
        cluster_->redis().stop();
        desk_->awaitText("linkBanner", "Trying unix://");
        QCOMPARE(desk_->text("verdict"), "Not connected to Redis");
        QVERIFY(desk_->window.findChild<QWidget*>("veil")->isVisible());
        QVERIFY(!desk_->action("trigger").isEnabled());
        QCOMPARE(desk_->table("jobs").model()->rowCount(), 4);
        desk_->awaitText("age", " s ago");

        cluster_->redis().start();
        EVENTUALLY(desk_->action("trigger").isEnabled());
        QCOMPARE(desk_->text("linkBanner"), "");
        QCOMPARE(desk_->table("jobs").selectedKeys(), QStringList{"fine"});
    }

    void everyPageFitsASmallScreenAndNamesItsControls() {
        desk_->selectJob("broken");
        for (QAction* page : desk_->window.dashboard().pageActions()) {
            page->trigger();
            const QSize least = desk_->window.minimumSizeHint();
            QVERIFY2(least.width() <= 1280 && least.height() <= 680, qPrintable(page->text()));
        }
        for (const QWidget* widget : desk_->window.findChildren<QWidget*>()) {
            if (const auto* label = qobject_cast<const QLabel*>(widget)) {
                QCOMPARE(label->textFormat(), Qt::PlainText);
            }
            const bool isControl = widget->focusPolicy() & Qt::TabFocus && !widget->objectName().isEmpty() &&
                                   !widget->objectName().startsWith("qt_");
            QVERIFY2(!isControl ||
                         !(widget->accessibleName() + widget->property("text").toString()).isEmpty(),
                     qPrintable(widget->objectName()));
        }
    }

    void theLayoutAndTheColoursAreRemembered() {
        desk_->table("jobs").sortByColumn(JobsModel::LastColumn, Qt::DescendingOrder);
        desk_->showPage("Locks");
        desk_->action("dark").trigger();
        desk_.emplace(*cluster_);
        QCOMPARE(desk_->window.dashboard().pageIndex(), Dashboard::Locks);
        QVERIFY(desk_->action("dark").isChecked() &&
                desk_->window.palette().window().color().lightness() < 64);
        desk_->showPage("Jobs");
        QCOMPARE(desk_->table("jobs").horizontalHeader()->sortIndicatorSection(), JobsModel::LastColumn);
        desk_->action("light").trigger();
        QVERIFY(colours().window.lightness() > 200);
    }
};

SOLOCRON_TEST(PagesTest)

} // namespace solocron::ui

#include "pages_test.moc"
