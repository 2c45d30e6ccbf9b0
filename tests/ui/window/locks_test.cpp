#include "ui/window/desk.h"

namespace solocron::ui {

using namespace test;

class LocksTest : public QObject {
    Q_OBJECT

    static void watch(Desk& desk, const QString& glob, const QString& db = {}) {
        typeInto(desk.window, "glob", glob);
        if (!db.isEmpty()) {
            typeInto(desk.window, "db", db);
        }
        click(desk.window, "watch");
    }

private Q_SLOTS:
    void init() { forgetSettings(); }

    void aLeaseShowsItsHolderAndDrainsAndRefills() {
        Cluster cluster(
            "[jobs.slow]\ncommand = 'sleep 600'\nlease = '30s'\nlock = { key = 'shared', db = 2 }");
        cluster.startNode("a");
        cluster.trigger("slow");
        const Run run = cluster.awaitRunning("slow");
        Desk desk(cluster);
        desk.showPage("Locks");
        const auto lease = [&](int column) {
            return cellOf(desk.table("locks"), "solocron:{default}:lease:slow 0", column);
        };
        EVENTUALLY(lease(LocksModel::HolderColumn).text == "a");
        QVERIFY(lease(LocksModel::HolderColumn).detail.startsWith("alive"));
        QCOMPARE(lease(LocksModel::TokenColumn).text, QString::number(*run.fencingToken));
        EVENTUALLY(cellOf(desk.table("locks"), "shared 2", LocksModel::KeyColumn).detail ==
                   "Named lock · db 2 · slow");
        double last = *lease(LocksModel::TtlColumn).bar;
        const auto change = [&] {
            const double now = *lease(LocksModel::TtlColumn).bar;
            return now - std::exchange(last, now);
        };
        waitFor("the bar to drain", [&] { return change() < 0; });
        waitFor("the bar to refill", [&] { return change() > 0.05; });
    }

    void aGroupShowsWhoHasItAndWhoWaits() {
        Cluster cluster(
            "defaults = { command = 'sleep 600', group.name = 'db' }\njobs = { load = {}, export = {} }");
        cluster.startNode("a");
        cluster.trigger("load");
        cluster.trigger("export");
        Desk desk(cluster);
        desk.showPage("Locks");
        const auto cell = [&](int column) {
            return cellOf(desk.table("locks"), "solocron:{default}:group:db 0", column);
        };
        EVENTUALLY(cell(LocksModel::HolderColumn).text == "load" &&
                   cell(LocksModel::ValueColumn).detail == "export");
        QCOMPARE(cell(LocksModel::KeyColumn).detail, "Group · 1 of 1 taken");
        blockOn(cluster.operations().cancel("load", {}));
        EVENTUALLY(cell(LocksModel::HolderColumn).text == "export" &&
                   cell(LocksModel::ValueColumn).text == "No job waits");
    }

    void aRedisWithNoSolocronDataShowsOtherProgramsLocks() {
        const RedisServer redis;
        redis.call({"SET", "job-lock:default:report", "ADDED:2027-01-15T09:00:00Z@java-7", "EX", "600"});
        redis.call({"SET", "task:one", "<b>1</b>"}, 3);
        redis.call({"SET", "unrelated", "1"});
        std::optional<Desk> desk;
        desk.emplace().open(redis.url());
        desk->awaitText("verdict", "No Solocron data");
        watch(*desk, "");
        watch(*desk, "task:*", "3");
        const QStringList both{"job-lock:default:report 0", "task:one 3"};
        EVENTUALLY(keysOf(*desk->table("locks").model()) == both);
        QCOMPARE(cellOf(desk->table("locks"), both[0], LocksModel::HolderColumn).text, "java-7");
        QCOMPARE(cellOf(desk->table("locks"), both[1], LocksModel::TtlColumn).text, "Never expires");

        desk.emplace().open(redis.url());
        EVENTUALLY(keysOf(*desk->table("locks").model()) == both);
        click(desk->window, "unwatch");
        EVENTUALLY(keysOf(*desk->table("locks").model()) == both.mid(1));
        QCOMPARE(redis.call({"DBSIZE"}).number(), 2);
    }

    void releaseAsksFirstAndFreesOnlyTheValueThatWasShown() {
        const RedisServer redis;
        redis.call({"SET", "task", "first"});
        Desk desk;
        desk.open(redis.url());
        watch(desk, "task");
        clickRow(desk.table("locks"), "task 0");
        desk.clickAction("release");
        desk.awaitText("consequence", "Value: first");
        redis.call({"SET", "task", "second"});
        EVENTUALLY(cellOf(desk.table("locks"), "task 0", LocksModel::ValueColumn).text == "second");
        desk.acceptDialog();
        desk.awaitText("result", "another value");
        QCOMPARE(redis.call({"GET", "task"}).bytes, "second");

        desk.clickAction("release");
        desk.acceptDialog();
        desk.awaitText("result", "Released task.");
        QCOMPARE(redis.call({"DBSIZE"}).number(), 0);
    }
};

SOLOCRON_TEST(LocksTest)

} // namespace solocron::ui

#include "locks_test.moc"
