#include "ui/models/runs_model.h"
#include "ui/support/driving.h"

#include <QScrollBar>

namespace solocron::ui {

class TableTest : public QObject {
    Q_OBJECT

    static std::vector<Run> runsNumbered(int first, int last) {
        std::vector<Run> runs;
        for (int id = first; id <= last; ++id) {
            runs.push_back({.id = QString::number(id), .scheduledAt = fromEpochMs(id)});
        }
        return runs;
    }

private Q_SLOTS:
    void newRowsLeaveTheSelectionAndTheRowsOnScreenAlone() {
        const Clock clock;
        RunsModel model(clock);
        Table table(model);
        table.sortByColumn(RunsModel::TimeColumn, Qt::DescendingOrder);
        table.holdRowsStill();
        table.show();
        model.merge(runsNumbered(1, 200));
        test::clickRow(table, "100");
        const QStringList onScreen = table.visibleKeys();
        model.merge(runsNumbered(201, 250), {"1", "2"});
        QCoreApplication::processEvents();
        QCOMPARE(table.selectedKeys(), QStringList{"100"});
        QCOMPARE(table.visibleKeys(), onScreen);
    }

    /// An action must never fall on a row that nobody chose.
    void aSelectedRowThatGoesLeavesNothingSelected() {
        const Clock clock;
        RunsModel model(clock);
        Table table(model);
        table.show();
        model.merge(runsNumbered(1, 200));
        test::clickRow(table, "2");
        model.merge({}, {"2"});
        QCoreApplication::processEvents();
        QCOMPARE(table.selectedKeys(), QStringList());
        QCOMPARE(table.verticalScrollBar()->value(), 0);
    }
};

SOLOCRON_TEST(TableTest)

} // namespace solocron::ui

#include "table_test.moc"
