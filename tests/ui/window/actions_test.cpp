#include "ui/window/one_node_suite.h"

#include <QMenu>

namespace solocron::ui {

using namespace test;

class ActionsTest : public OneNodeSuite {
    Q_OBJECT

    QString jobs() const override {
        return R"(
        [jobs.hello]
        command = "echo hello"
        [jobs.once]
        schedule = "@at 2020-01-01T00:00:00Z"
        command = "true"
        [jobs.slow]
        command = "sleep 600"
        [jobs.tick]
        schedule = "@every 1s"
        command = "true"
    )";
    }

    const client::JobStatus& job(const QString& name) { return *desk_->window.session().jobs().find(name); }

private Q_SLOTS:

    void aClickTriggersAJobAndItsRowFollows() {
        QCOMPARE(desk_->window.windowTitle(), "Test");
        QVERIFY(!desk_->action("trigger").isEnabled());
        desk_->selectJob("hello");
        QCOMPARE(desk_->jobCell("hello", JobsModel::LastColumn).text, "No run yet");
        desk_->clickAction("trigger");
        QCOMPARE(cluster_->awaitRecords("hello", Outcome::Succeeded).front().cause, Cause::Trigger);
        desk_->awaitText("result", "Triggered hello.");
        EVENTUALLY(desk_->jobCell("hello", JobsModel::LastColumn).text == "Succeeded");
        QCOMPARE(desk_->table("jobs").selectedKeys(), QStringList{"hello"});

        desk_->showPage("Activity");
        typeInto(desk_->window, "search", "triggered");
        const Table& events = desk_->table("events");
        EVENTUALLY(events.model()->rowCount() == 1);
        QCOMPARE(events.model()->index(0, EventsModel::TargetColumn).data(), "hello");
        QVERIFY(events.model()->index(0, EventsModel::ByColumn).data().toString().contains('@'));
    }

    void aPauseHasAReasonAndAnEndAndHoldsUntilResumed() {
        desk_->selectJob("tick");
        desk_->clickAction("pause");
        typeInto(desk_->dialog(), "reason", "<b>moving</b>");
        typeInto(desk_->dialog(), "length", "soon");
        desk_->acceptDialog();
        desk_->awaitText("notice", "soon");
        typeInto(desk_->dialog(), "length", "1h30m");
        desk_->acceptDialog();
        EVENTUALLY(desk_->jobCell("tick", JobsModel::NextColumn).text == "Paused");
        QCOMPARE(*job("tick").pause->until - job("tick").pause->from, 90min);
        desk_->awaitText("why", "<b>moving</b>");
        cluster_->awaitRecords("tick", Outcome::Skipped);

        const size_t before = cluster_->records("tick", Outcome::Succeeded).size();
        desk_->clickAction("resume");
        desk_->awaitText("result", "Resumed tick. The pause dropped");
        cluster_->awaitRecords("tick", Outcome::Succeeded, before + 1);
    }

    void aPausedJobIsTriggeredOnlyAfterAsking() {
        blockOn(cluster_->operations().pause({"hello"}, {}, {}));
        desk_->selectJob("hello");
        EVENTUALLY(job("hello").pause.has_value());
        desk_->pressShortcut("trigger");
        QTest::keyClick(&desk_->dialog(), Qt::Key_Return);
        QVERIFY(QApplication::activeModalWidget() == nullptr);
        desk_->pressShortcut("trigger");
        desk_->acceptDialog();
        desk_->awaitText("result", "Triggered hello.");
        QCOMPARE(cluster_->awaitRecords("hello", Outcome::Succeeded).size(), 1U);
    }

    void aRunningJobShowsItsHolderAndIsCancelledFromTheContextMenu() {
        cluster_->trigger("slow");
        desk_->selectJob("slow");
        EVENTUALLY(desk_->jobCell("slow", JobsModel::HolderColumn).text == "a");
        desk_->clickAction("trigger");
        desk_->awaitText("result", "slow was skipped");

        QContextMenuEvent request(QContextMenuEvent::Keyboard, {20, 20}, {20, 20});
        QApplication::sendEvent(desk_->table("jobs").viewport(), &request);
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        QVERIFY(menu != nullptr);
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(&desk_->action("cancel")).center());
        desk_->acceptDialog();
        cluster_->awaitRecords("slow", Outcome::Cancelled);
        EVENTUALLY(desk_->jobCell("slow", JobsModel::LastColumn).text == "Cancelled");
    }

    void severalJobsArePausedAtOnce() {
        desk_->selectJob("hello");
        clickRow(desk_->table("jobs"), "tick", Qt::ControlModifier);
        desk_->pressShortcut("pause");
        desk_->acceptDialog();
        desk_->awaitText("paused", "2 paused");
        click(desk_->window, "paused");
        QCOMPARE(keysOf(*desk_->table("jobs").model()), (QStringList{"hello", "tick"}));
    }

    void everythingIsPausedWithItsRunsAndResumed() {
        cluster_->trigger("slow");
        cluster_->awaitRunning("slow");
        desk_->clickAction("pauseAll");
        typeInto(desk_->dialog(), "reason", "incident");
        click(desk_->dialog(), "cancelRuns");
        desk_->acceptDialog();
        desk_->awaitText("verdict", "Everything is paused");
        desk_->awaitText("pauseBanner", "incident");
        cluster_->awaitRecords("slow", Outcome::Cancelled);
        desk_->clickAction("resumeAll");
        desk_->awaitText("verdict", "Everything is fine");
    }

    void aDrainedNodeLeavesItsJobsUnservedUntilUndrained() {
        desk_->showPage("Nodes");
        desk_->clickAction("drain");
        EVENTUALLY(cellOf(desk_->table("nodes"), "a", NodesModel::StateColumn).text == "Drained");
        desk_->awaitText("unserved", "4 unserved");
        desk_->clickAction("undrain");
        EVENTUALLY(cellOf(desk_->table("nodes"), "a", NodesModel::StateColumn).text == "Up");
    }

    void aPastFiringIsBackfilled() {
        desk_->selectJob("once");
        desk_->pressShortcut("backfill");
        desk_->awaitText("notice", "1 firing");
        desk_->acceptDialog();
        const Run run = cluster_->awaitRecords("once", Outcome::Succeeded).front();
        QCOMPARE(formatScheduled(run.scheduledAt), "2020-01-01T00:00:00Z");
    }

    void aRetiredJobIsForgotten() {
        desk_->selectJob("hello");
        QVERIFY(!desk_->action("forget").isEnabled());
        cluster_->write("jobs.toml", "[jobs.other]\ncommand = 'true'");
        EVENTUALLY(desk_->jobCell("hello", JobsModel::NextColumn).text == "Retired");
        desk_->action("forget").trigger();
        desk_->acceptDialog();
        EVENTUALLY(desk_->window.session().jobs().find("hello") == nullptr);
    }

    void readOnlyAndAViewersAccountDisableEveryChangeAndSayWhy() {
        const QString viewer =
            cluster_->redis().addUser("viewer", "pw", "~* +@read +@connection +time +info +cluster|slots");
        for (const bool byAccount : {false, true}) {
            desk_.emplace(Setup{.readOnly = !byAccount}).open(byAccount ? viewer : cluster_->url());
            desk_->selectJob("tick");
            const QString reason = desk_->window.session().readOnlyReason();
            QVERIFY(!reason.isEmpty() && reason.startsWith(desk_->text("readOnlyReason").left(40)));
            for (const char* name : {"trigger", "cancel", "pause", "resume", "backfill", "forget", "pauseAll",
                                     "resumeAll", "drain", "undrain", "release"}) {
                QVERIFY2(!desk_->action(name).isEnabled(), name);
                QVERIFY2(desk_->action(name).toolTip().contains(reason.toHtmlEscaped()), name);
            }
            EVENTUALLY(desk_->jobCell("tick", JobsModel::LastColumn).text == "Succeeded");
        }
    }
};

SOLOCRON_TEST(ActionsTest)

} // namespace solocron::ui

#include "actions_test.moc"
