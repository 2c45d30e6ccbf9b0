#include "app/cli/terminal.h"

#include <QJsonDocument>

namespace solocron::test {

class RerunTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Cluster> cluster_;
    Terminal solocron;

    QString lastOutcome(const QString& job) const {
        return solocron("jobs --json").item("name", job)["last"].toObject()["outcome"].toString();
    }

private Q_SLOTS:
    void initTestCase() {
        cluster_ = std::make_unique<Cluster>(R"(
            jobs.dump = { command = 'echo $SOLOCRON_SCHEDULED_AT $SOLOCRON_PARAM_DB; [ -e $DIR/dump ]', params.db.default = "main" }
            jobs.upload = { command = "true", after = ["dump"], same_node = true }
            jobs.split = { command = '[ $SOLOCRON_SHARD = 0 -o -e $DIR/split$SOLOCRON_SHARD ]', shards = 3 }
            jobs.merge = { command = "true", after = ["split"] }
            jobs.each = { command = '[ $SOLOCRON_NODE = a -o -e $DIR/each ]', run_on = "all" }
        )");
        cluster_->startNodes(2);
        solocron = {cluster_->url()};
    }

    void cleanupTestCase() { cluster_.reset(); }

    void itRepeatsTheFiringAndCarriesTheChainOn() {
        QVERIFY(solocron("rerun dump").gave(2, "no firing on record"));
        const Result failed = solocron("trigger dump --param db=eu --wait");
        QVERIFY(failed.gave(1, " eu\n"));
        QVERIFY(solocron("rerun dump --wait").gave(1, "failed"));
        QCOMPARE(lastOutcome("dump"), "failed");

        cluster_->write("dump", "");
        const Result mended = solocron("rerun dump --wait");
        QVERIFY(mended.gave(0, "succeeded"));
        QCOMPARE(mended.out, failed.out);
        QCOMPARE(lastOutcome("dump"), "succeeded");
        const Run dump = cluster_->records("dump", Outcome::Succeeded).at(0);
        const Run upload = cluster_->awaitRecords("upload", Outcome::Succeeded).at(0);
        QVERIFY(dump.cause == Cause::Rerun && upload.scheduledAt == dump.scheduledAt);
        QVERIFY(solocron("rerun dump").gave(2, "no firing on record"));

        for (int again = 0; again < 3; ++again) {
            const QJsonArray runs = solocron("rerun upload --wait --json --run " + upload.id).json();
            QCOMPARE(runs.at(0)["node"].toString(), dump.node);
        }
    }

    void theChainGoesOnOnlyOnceEveryPartIsMended() {
        QVERIFY(solocron("trigger split --wait").gave(1));
        cluster_->write("split1", "");
        cluster_->write("split2", "");
        const int first = solocron("rerun split --wait --json").json().at(0)["shard"].toInt();
        QCOMPARE(lastOutcome("split"), "failed");
        QVERIFY(solocron("runs merge --json").json().isEmpty());
        const QJsonObject split = solocron("jobs --json").item("name", "split");
        QVERIFY(QJsonDocument(split).toJson().contains("in shard " + QByteArray::number(3 - first)));

        QCOMPARE(solocron("rerun split --wait --json").json().at(0)["shard"].toInt(), 3 - first);
        QCOMPARE(lastOutcome("split"), "succeeded");
        QCOMPARE(cluster_->awaitRecords("merge", Outcome::Succeeded).size(), 1);
        QCOMPARE(cluster_->records("split").size(), 5);
    }

    void aNodesOwnPartRunsOnlyThere() {
        QVERIFY(solocron("trigger each --wait").gave(1));
        cluster_->write("each", "");
        QVERIFY(solocron("drain b").gave(0));
        QVERIFY(solocron("rerun each").gave(1, "bound to b"));
        QVERIFY(solocron("undrain b").gave(0));
        QVERIFY(solocron("rerun each --wait").gave(0, "succeeded on b"));
        QCOMPARE(lastOutcome("each"), "succeeded");
    }

    void aWrongRunOrAPauseChangesNothing() {
        const size_t before = cluster_->records("dump").size();
        const QString id = cluster_->records("dump").at(0).id;
        QVERIFY(solocron("rerun dump --run 5").gave(2, "no run 5"));
        QVERIFY(solocron("rerun split --run " + id).gave(2));
        QVERIFY(solocron("rerun nothing").gave(2));
        QVERIFY(solocron("pause dump").gave(0));
        QVERIFY(solocron("rerun dump --run " + id).gave(1, "paused"));
        QVERIFY(cluster_->queued("dump").empty());
        QCOMPARE(cluster_->records("dump").size(), before);
        QVERIFY(solocron("rerun dump --force --wait --run " + id).gave(0));
    }
};

SOLOCRON_TEST(RerunTest)

} // namespace solocron::test

#include "rerun_test.moc"
