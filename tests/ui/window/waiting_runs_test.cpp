#include "ui/window/one_node_suite.h"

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

        blockOn(cluster_->operations().cancel("waiter", {}));
        EVENTUALLY(shownAsQueued().isEmpty());
        EVENTUALLY(desk_->table("history").model()->rowCount() == 1);
    }
};

SOLOCRON_TEST(WaitingRunsTest)

} // namespace solocron::ui

#include "waiting_runs_test.moc"
