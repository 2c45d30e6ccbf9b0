#include "ui/window/one_node_suite.h"

#include <QAbstractButton>

namespace solocron::ui {

using namespace test;

/// Redis announces that a job has changed, but not which of its runs are queued or delayed.
class WaitingRunsTest : public OneNodeSuite {
    Q_OBJECT

    QString jobs() const override {
        return R"(
        [jobs.holder]
        command = "until [ -e $DIR/gate ]; do sleep 0.05; done"
        group = { name = "one", limit = 1 }
        [jobs.waiter]
        command = "true"
        group = { name = "one", limit = 1 }
        overlap = "replace"
    )";
    }

    QStringList shownAsQueued() {
        const Table& history = desk_->table("history");
        QStringList ids = keysOf(*history.model());
        ids.removeIf([&](const QString& id) {
            return cellOf(history, id, RunsModel::OutcomeColumn).text != "Queued";
        });
        return ids;
    }

private Q_SLOTS:
    void aRunThatTakesAnothersPlaceInTheQueueIsShown() {
        cluster_->trigger("holder");
        cluster_->awaitRunning("holder");
        desk_->selectJob("waiter");
        for (int round = 0; round < 3; ++round) {
            const Run run = cluster_->trigger("waiter");
            EVENTUALLY(shownAsQueued() == QStringList{run.id});
        }
        cluster_->write("gate", {});
        EVENTUALLY(shownAsQueued().isEmpty());
    }

    void delayedRunsAreShownUntilOneRecordCancelsThemAll() {
        constexpr int tooManyForARecordEach = 101;
        client::Console console({{.url = cluster_->url()}});
        const Demand later{.in = 1h};
        desk_->selectJob("waiter");
        blockOn(console.trigger("waiter", later));
        EVENTUALLY(shownAsQueued().size() == 1);
        for (int count = 1; count < tooManyForARecordEach; ++count) {
            blockOn(console.trigger("waiter", later));
        }
        EVENTUALLY(shownAsQueued().size() == tooManyForARecordEach);

        desk_->clickAction("cancel");
        desk_->acceptDialog();
        EVENTUALLY(shownAsQueued().isEmpty());
        EVENTUALLY(desk_->table("history").model()->rowCount() == 1);
        EVENTUALLY(!desk_->action("cancel").isEnabled());
    }

    void aPauseSaysWhenItsCancelDropsDelayedRuns() {
        client::Console console({{.url = cluster_->url()}});
        const Run run = blockOn(console.trigger("waiter", Demand{.in = 1h})).front();
        desk_->selectJob("waiter");
        EVENTUALLY(shownAsQueued() == QStringList{run.id});
        const auto pauseAndCancel = [this](const QString& action) {
            desk_->clickAction(action);
            const QString offer = shown<QAbstractButton>(desk_->dialog(), "cancelRuns").text();
            click(desk_->dialog(), "cancelRuns");
            desk_->acceptDialog();
            return offer;
        };

        QVERIFY(!pauseAndCancel("pauseAll").contains("delayed"));
        desk_->awaitText("result", "Cancelled 0 runs");
        QVERIFY(pauseAndCancel("pause").contains("delayed"));
        desk_->awaitText("result", "Cancelled 1 run");
    }
};

SOLOCRON_TEST(WaitingRunsTest)

} // namespace solocron::ui

#include "waiting_runs_test.moc"
