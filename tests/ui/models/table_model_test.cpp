#include "ui/models/tables/runs_model.h"
#include "ui/support/driving.h"

#include <QAbstractItemModelTester>
#include <QRandomGenerator>
#include <QSignalSpy>

namespace solocron::ui {

class TableModelTest : public QObject {
    Q_OBJECT

    static Run runAt(int id, int second) {
        return {.id = QString::number(id), .scheduledAt = fromEpochMs(second * 1000LL)};
    }

    static QStringList expectedKeys(const QMap<QString, int>& seconds, const QString& search,
                                    bool ascending) {
        QStringList keys = seconds.keys().filter(search);
        std::ranges::sort(keys, {}, [&](const QString& key) {
            return std::pair(ascending ? seconds[key] : -seconds[key], key);
        });
        return keys;
    }

private Q_SLOTS:
    void anyChangesLeaveItSortedAndFilteredWithoutAReset() {
        const Clock clock;
        RunsModel model(clock);
        const QAbstractItemModelTester tester(&model);
        const QSignalSpy resets(&model, &RunsModel::modelReset);
        QRandomGenerator random(7);
        QMap<QString, int> seconds;
        QString search;
        bool ascending = true;
        for (int step = 0; step < 150; ++step) {
            const QPersistentModelIndex held = model.index(random.bounded(10), 1);
            const QString heldKey = held.data(keyRole).toString();
            const QString removed = QString::number(random.bounded(30));
            std::vector<Run> runs;
            seconds.remove(removed);
            for (int count = random.bounded(4); count > 0; --count) {
                const int second = random.bounded(12);
                runs.push_back(runAt(random.bounded(30), second));
                seconds[runs.back().id] = second;
            }
            const bool isHeld = step % 3 == 0;
            const QStringList before = test::keysOf(model);
            model.setHeld(isHeld);
            model.merge(runs, {removed});
            QVERIFY(!isHeld || test::keysOf(model).mid(0, before.size()) == before);
            QCOMPARE(model.total(), seconds.size());
            model.setHeld(false);
            if (step % 7 == 0) {
                model.setSearch(search = QStringList{"", "1", "2"}[random.bounded(3)]);
                ascending = random.bounded(2) == 0;
                model.sort(RunsModel::TimeColumn, ascending ? Qt::AscendingOrder : Qt::DescendingOrder);
            }
            const QStringList expected = expectedKeys(seconds, search, ascending);
            QCOMPARE(test::keysOf(model), expected);
            QCOMPARE(model.total(), seconds.size());
            QCOMPARE(held.row(), expected.indexOf(heldKey));
        }
        QCOMPARE(resets.count(), 0);
    }

    void aLongListComesOverSeveralTurns() {
        const Clock clock;
        RunsModel model(clock);
        std::vector<Run> runs;
        for (int id = 2500; id > 0; --id) {
            runs.push_back(runAt(id, id));
        }
        model.replace({runAt(1, 9999), runAt(7777, 0)});
        const QPersistentModelIndex kept = model.indexOf("1");
        int ends = 0;
        model.replaceGradually(runs, [&ends] { ends += 100; });
        QCOMPARE(model.total(), qsizetype(RunsModel::rowsPerTurn) + 2);
        model.replaceGradually(runs, [&ends] { ++ends; });
        model.merge({runAt(8888, 8888)});
        test::waitFor("the last rows", [&model] { return !model.isFilling(); });
        QCOMPARE(ends, 1);
        QCOMPARE(model.total(), 2501);
        QCOMPARE(kept.row(), 0);
        QCOMPARE(model.indexOf("8888").row(), 2500);

        model.sort(RunsModel::TimeColumn, Qt::DescendingOrder);
        QCOMPARE(kept.row(), 0);
        model.merge({runAt(9999, 9999)}, {"2500"});
        test::waitFor("the sort", [&model] { return !model.isRefiltering(); });
        QCOMPARE(test::keysOf(model).first(3), (QStringList{"9999", "8888", "2499"}));
        QCOMPARE(kept.row(), 2500);
        model.setSearch("888");
        model.finishRefiltering();
        QCOMPARE(test::keysOf(model), (QStringList{"8888", "1888", "888"}));

        model.replaceGradually(runs, [&ends] { ++ends; });
        model.setSearch({});
        model.replace({});
        QVERIFY(!model.isFilling() && model.total() == 0 && ends == 1);
    }

    void replacingKeepsTheRowsThatStay() {
        const Clock clock;
        RunsModel model(clock);
        const QAbstractItemModelTester tester(&model);
        model.replace({runAt(1, 1), runAt(2, 2), runAt(3, 3)});
        const QPersistentModelIndex second = model.indexOf("2");
        const QSignalSpy removals(&model, &RunsModel::rowsRemoved);
        model.replace({runAt(4, 0), runAt(5, 1), runAt(2, 2)});
        QCOMPARE(test::keysOf(model), (QStringList{"4", "5", "2"}));
        QCOMPARE(second.row(), 2);
        QCOMPARE(removals.count(), 1);
        QVERIFY(model.find("1") == nullptr);
    }
};

SOLOCRON_TEST(TableModelTest)

} // namespace solocron::ui

#include "table_model_test.moc"
