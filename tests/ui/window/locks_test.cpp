#include "ui/widgets/table/tenure_strip.h"
#include "ui/window/desk.h"

#include <QLabel>

#include <csignal>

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

    static QStringList factsIn(const QWidget& facts) {
        QStringList texts;
        std::ranges::transform(facts.findChildren<QLabel*>(), std::back_inserter(texts), &QLabel::text);
        return texts;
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
        QVERIFY(lease(LocksModel::HolderColumn).detail.endsWith("run " + run.id));
        QCOMPARE(lease(LocksModel::TokenColumn).text, QString::number(*run.fencingToken));
        EVENTUALLY(cellOf(desk.table("locks"), "shared 2", LocksModel::HolderColumn).text == "a · slow");
        clickRow(desk.table("locks"), "shared 2");
        EVENTUALLY(factsIn(shown(desk.window, "lockDetails"))
                       .contains(cluster.redis().call({"GET", "shared"}, 2).text()));
        double last = *lease(LocksModel::TtlColumn).bar;
        const auto change = [&] {
            const double now = *lease(LocksModel::TtlColumn).bar;
            return now - std::exchange(last, now);
        };
        waitFor("the bar to drain", [&] { return change() < 0; });
        waitFor("the bar to refill", [&] { return change() > 0.05; });
    }

    void aGroupShowsWhoHasItAndWhoWaitsAndItsRunIsCancelledThere() {
        Cluster cluster(
            "defaults = { command = 'sleep 600', group.name = 'db' }\njobs = { load = {}, export = {} }");
        cluster.startNode("a");
        cluster.trigger("load");
        cluster.trigger("export");
        Desk desk(cluster);
        desk.showPage("Locks");
        const auto cell = [&](int column) { return cellOf(desk.table("locks"), groupRowKey("db"), column); };
        EVENTUALLY(cell(LocksModel::HolderColumn).text == "a · load" &&
                   cell(LocksModel::HistoryColumn).text == "Waiting: export");
        QCOMPARE(cell(LocksModel::KeyColumn).detail, "Group · 1 of 1 taken");
        clickRow(desk.table("locks"), groupRowKey("db"));
        QVERIFY(desk.action("release").toolTip().contains("Cancel those instead"));
        desk.clickAction("cancel");
        desk.acceptDialog();
        EVENTUALLY(cell(LocksModel::HolderColumn).text == "a · export" &&
                   cell(LocksModel::HistoryColumn).text.isEmpty());
        QCOMPARE(cluster.records("load", Outcome::Cancelled).size(), 1U);
    }

    void theStripKnowsEarlierHoldersAndADeadOneSaysWhenTheLockFrees() {
        Cluster cluster(R"(
            defaults = { lock = { key = "shared", ttl = "5m" }, lease = "5m" }
            jobs.quick = { command = "true", labels.host = "first" }
            jobs.long = { command = "sleep 600", labels.host = "second" })");
        cluster.startNode("a", {.arguments = {"--label", "host=first"}});
        cluster.startNode("b", {.arguments = {"--label", "host=second"}});
        cluster.trigger("quick");
        const Run earlier = cluster.awaitRecords("quick", Outcome::Succeeded).front();
        Desk desk(cluster);
        desk.showPage("Locks");
        Table& table = desk.table("locks");
        const auto holder = [&] { return cellOf(table, "shared 0", LocksModel::HolderColumn); };
        EVENTUALLY(holder().text == "Free");
        cluster.trigger("long");
        const auto& strip = *desk.window.findChild<TenureStrip*>();
        EVENTUALLY(strip.tenuresOf("shared 0").size() == 2 && holder().text == "b · long");
        QCOMPARE(strip.tenuresOf("shared 0")[0].run->id, earlier.id);
        QCOMPARE(strip.tenuresOf("shared 0")[1].holder, "b");

        cluster.node("b").signal(SIGSTOP);
        const QRegularExpression dead(R"(^silent for \d+ s · frees itself in 4 min)");
        EVENTUALLY(holder().detail.contains(dead));
        const QRect cell =
            table.visualRect(desk.window.session().locks().indexOf("shared 0", LocksModel::HistoryColumn));
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, {cell.right() - 12, cell.center().y()});
        desk.awaitText("runTitle", "long");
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
