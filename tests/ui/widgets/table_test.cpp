#include "ui/models/tables/runs_model.h"
#include "ui/support/driving.h"
#include "ui/widgets/table/csv.h"

#include <QContextMenuEvent>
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

    void rowsKeepStillUnderThePointer() {
        const Clock clock;
        RunsModel model(clock);
        Table table(model);
        table.sortByColumn(RunsModel::TimeColumn, Qt::DescendingOrder);
        table.show();
        model.merge(runsNumbered(1, 3));
        test::clickRow(table, "3");
        test::pointAt(table, "2");
        const QPoint aim = table.visualRect(model.indexOf("2")).center();
        model.merge(runsNumbered(4, 5), {"3"});
        QCOMPARE(test::keysOf(model), (QStringList{"3", "2", "1", "5", "4"}));
        QVERIFY(table.selectedKeys().isEmpty() && !table.currentIndex().isValid());
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(model.index(0, 0)).center());
        QVERIFY(table.selectedKeys().isEmpty() && !table.visibleKeys().contains("3"));
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, aim);
        QCOMPARE(table.selectedKeys(), QStringList{"2"});

        test::pointAway(table);
        QCOMPARE(test::keysOf(model), (QStringList{"5", "4", "2", "1"}));
        test::pointAt(table, "2");
        model.merge(runsNumbered(6, 6));
        QTest::keyClick(&table, Qt::Key_Control);
        QCOMPARE(test::keysOf(model).first(), "5");
        QTest::keyClick(&table, Qt::Key_Down);
        QCOMPARE(test::keysOf(model).first(), "6");
    }

    void aMenuOnARowThatHasGoneActsOnNoOther() {
        const Clock clock;
        RunsModel model(clock);
        Table table(model);
        table.sortByColumn(RunsModel::TimeColumn, Qt::DescendingOrder);
        table.show();
        model.merge(runsNumbered(1, 3));
        test::clickRow(table, "3");
        QTest::keyClick(&table, Qt::Key_End);
        QCOMPARE(table.selectedKeys(), QStringList{"1"});
        test::pointAt(table, "2");
        const QPoint aim = table.visualRect(model.indexOf("2")).center();
        model.merge({}, {"2"});
        QContextMenuEvent click(QContextMenuEvent::Mouse, aim, table.viewport()->mapToGlobal(aim));
        QCoreApplication::sendEvent(table.viewport(), &click);
        QVERIFY(table.selectedKeys().isEmpty());
    }

    void noColumnCanBePushedOutOfReach() {
        const Clock clock;
        RunsModel model(clock);
        Table table(model);
        table.resize(600, 300);
        table.show();
        const auto checkColumns = [&table, &model] {
            int total = 0;
            for (int column = 0; column < model.columnCount(); ++column) {
                QVERIFY(table.isColumnHidden(column) || table.columnWidth(column) >= 48);
                total += table.columnWidth(column);
            }
            QCOMPARE(total, table.viewport()->width());
        };
        table.setColumnWidth(1, 5000);
        QVERIFY(table.columnWidth(1) > 200);
        checkColumns();
        table.resize(400, 300);
        table.hideColumn(0);
        QCoreApplication::processEvents();
        checkColumns();
    }

    void noCellOfACsvIsAFormula() {
        const Clock clock;
        EventsModel model(clock);
        model.add({{.id = "1",
                    .action = "pause",
                    .target = "=cmd|'x'!A1",
                    .by = " @a",
                    .detail = "a \"b\";+1,-2"}});
        QCOMPARE(csvOf(model, {EventsModel::TargetColumn, EventsModel::ByColumn, EventsModel::DetailColumn})
                     .split('\n')
                     .at(1),
                 "\"'=cmd|'x'!A1\",\"' @a\",\"a \"\"b\"\";'+1,'-2\"\r");
    }
};

SOLOCRON_TEST(TableTest)

} // namespace solocron::ui

#include "table_test.moc"
