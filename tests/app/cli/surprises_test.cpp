#include "app/cli/terminal.h"

#include <csignal>

namespace solocron::test {

/// Where an action does less than its name suggests, the command says what is left and what ends it.
class SurprisesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cancelSaysWhatStopsAFiringThatIsStillToCome() {
        Cluster cluster(
            "[defaults]\ncommand = '" + untilGo +
            "'\n[jobs.once]\nschedule = '@at 2099-01-15T09:00:00Z'\n"
            "[jobs.yearly]\nschedule = '@yearly'\n[jobs.child]\nafter = ['once']\n[jobs.manual]\n");
        cluster.startNode("a");
        const Terminal solocron{cluster.url()};
        QVERIFY(solocron("cancel once").gave(0, "it will still fire at 2099-01-15T09:00:00Z"));
        QVERIFY(solocron("cancel yearly").gave(0, "`solocron pause yearly`"));
        QVERIFY(solocron("cancel child").gave(0, "it will still run after once"));
        QVERIFY(!solocron("cancel manual").out.contains("still"));

        cluster.trigger("once");
        cluster.awaitRunning("once");
        QVERIFY(solocron("cancel once").gave(0, "`solocron pause once`"));
        QVERIFY(solocron("pause once --for 1h").gave(0));
        QVERIFY(solocron("cancel once").gave(0, "it will still fire"));
        QVERIFY(solocron("pause once").gave(0));
        QVERIFY(!solocron("cancel once").out.contains("still"));
    }

    void aRunWhoseKeyWasFreedSaysSo_data() {
        QTest::addColumn<QString>("kind");
        QTest::newRow("lease") << "lease";
        QTest::newRow("lock") << "lock";
    }

    void aRunWhoseKeyWasFreedSaysSo() {
        QFETCH(QString, kind);
        Cluster cluster("[jobs.slow]\nlock = { key = 'k' }\ncommand = 'touch $DIR/begun; " + untilGo + "'\n");
        NodeProcess& node = cluster.startNode("a");
        const Terminal solocron{cluster.url()};
        const Run run = cluster.trigger("slow");
        EVENTUALLY(QFile::exists(cluster.path("begun")));
        // Frozen, the node cannot notice.
        node.signal(SIGSTOP);
        const QJsonObject key = solocron("locks --json").item("kind", kind);
        const Result freed =
            solocron.run({"unlock", key["key"].toString(), "--if-value", key["value"].toString()});
        const Result runs = solocron("runs slow --json");
        const Result why = solocron("why slow");
        node.signal(SIGCONT);

        QVERIFY(freed.gave(0, "`solocron cancel slow --run " + run.id + '`'));
        QCOMPARE(runs.item("id", run.id)["outcome"], "running");
        QVERIFY(runs.item("id", run.id)["reason"].toString().startsWith("its " + kind + " was freed by "));
        QVERIFY(why.gave(0, "is still going on a, but its " + kind + " was freed"));
    }
};

SOLOCRON_TEST(SurprisesTest)

} // namespace solocron::test

#include "surprises_test.moc"
