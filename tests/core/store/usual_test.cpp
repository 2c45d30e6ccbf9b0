#include "core/store/rig.h"
#include "store/reading/stored_output.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace solocron::test {

/// A job that prints a line and has `timeout`, `retries` and `notify`: node/succeed.lua and
/// lib/short_outputs.lua.
class UsualTest : public QObject {
    Q_OBJECT

    using Reported = store::Reported;

    /// The job has run once, and so is known to be plain.
    struct Scene : Rig {
        Scene()
            : a(add("a",
                    {defined("job",
                             "timeout = '1m'\nretries = 2\nkeep_runs = 20\nnotify.url = 'http://x.test'")})) {
            setTime(first);
            a.finish(a.start("job", first));
        }

        store::Grant startNext() {
            advance(10s);
            return a.start("job", now());
        }

        QByteArray outputOf(Run run) {
            run.outcome = Outcome::Succeeded;
            return blockOn(store::readOutput(&store, run)).head;
        }

        void addOlderNode() {
            const QJsonObject record{{"name", "old"},
                                     {"version", "0.1.0"},
                                     {"table", ""},
                                     {"state", "up"},
                                     {"seen_at", epochMs(now())}};
            call({"HSET", keys().nodes(), "0dd", QJsonDocument(record).toJson(QJsonDocument::Compact)});
        }

        Caller& a;
    };

private Q_SLOTS:
    void oneCallStoresTheRecordAndTheOutputWhichGoTogether() {
        Scene scene;
        std::vector<Run> runs;
        const auto line = [](size_t index) {
            return "\xff\"line\" " + QByteArray::number(qulonglong(index)) + '\0';
        };
        for (size_t index = 0; index < 21; ++index) {
            const store::Grant grant = scene.startNext();
            QVERIFY(grant.plainUntil);
            QCOMPARE(scene.a.report(grant, Outcome::Succeeded, line(index)), Reported::Done);
            runs.push_back(grant.run);
        }
        QCOMPARE(scene.outputOf(runs[0]), "");
        for (size_t index = 1; index < runs.size(); ++index) {
            QCOMPARE(scene.outputOf(runs[index]), line(index));
        }
        QVERIFY(!scene.exists(scene.keys().outputs()));
    }

    void outputWithNoRoomBesideItsRecordGetsAKey_data() {
        QTest::addColumn<QString>("why");
        for (const char* why : {"long", "a low limit", "an older node"}) {
            QTest::newRow(why) << why;
        }
    }

    void outputWithNoRoomBesideItsRecordGetsAKey() {
        QFETCH(QString, why);
        Scene scene;
        const store::Grant grant = scene.startNext();
        scene.a.historyLimit = why == "a low limit" ? 20 << 10 : scene.a.historyLimit;
        if (why == "an older node") {
            scene.addOlderNode();
        }
        scene.a.beat();
        const QByteArray output(why == "long" ? 1000 : 300, 'x');
        QCOMPARE(scene.a.report(grant, Outcome::Succeeded, output), Reported::NotPlain);
        scene.a.finish(grant, Outcome::Succeeded, output);
        QCOMPARE(scene.call({"HGET", scene.keys().output(grant.run.id), "head"}).bytes, output);
    }

    void aFullRedisTakesTheRecordAlone() {
        Scene scene;
        const store::Grant grant = scene.startNext();
        scene.call({"CONFIG", "SET", "maxmemory", "1"});
        scene.a.finish(grant, Outcome::Succeeded, "printed");
        QCOMPARE(scene.outcomes("job"), "succeeded succeeded");
        QCOMPARE(scene.outputOf(grant.run), "");
    }

    void outputIsFoundAfterRedissClockWentBack() {
        Scene scene;
        store::Grant grant = scene.startNext();
        QCOMPARE(scene.a.report(grant, Outcome::Succeeded, "printed"), Reported::Done);
        // Run ids never go back, so they are then ahead of the ids that Redis gives to entries.
        const QByteArray ahead = QByteArray::number(grant.run.id.toLongLong() + 3'600'000'000);
        const QByteArray record = grant.record.replace(grant.run.id.toLatin1(), ahead);
        scene.call({"XADD", scene.keys().runs("job"), "*", "run", record, "output", "later"});
        grant.run.id = ahead;
        QCOMPARE(scene.outputOf(grant.run), "later");
    }

    void oneJobsTroubleLeavesTheRestOfItsBatchWhole() {
        Rig rig;
        Caller& a = rig.add("a", {defined("leaseless"), defined("odd"), defined("well")});
        rig.setTime(Rig::first);
        const std::vector<store::Grant> grants = a.startAll(Rig::first);
        rig.call({"DEL", rig.keys().lease("leaseless")});
        rig.call({"SET", rig.keys().runs("odd"), "no stream"});
        rig.call({"HSET", rig.keys().plain(), "odd", "a mark that a later release might write"});
        QCOMPARE(a.succeed(grants, "printed"),
                 std::vector({Reported::NotPlain, Reported::Done, Reported::Done}));
        QCOMPARE(a.failures.size(), 1);
        QVERIFY2(a.failures[0].contains(rig.keys().runs("odd")), qPrintable(a.failures[0]));
        QCOMPARE(rig.outcomes("leaseless"), "");
        QCOMPARE(rig.records("well").at(0).id, grants[2].run.id);
        QVERIFY(!rig.exists(rig.keys().lease("odd")) && !rig.exists(rig.keys().lease("well")));
    }

    void aShareOfTheHistoryLimitIsKeptToWithinABlock() {
        constexpr int share = 10;
        constexpr int recordsInABlock = 25;
        Rig rig;
        Caller& a = rig.add("a", {defined("job")});
        a.historyLimit = share << 10;
        a.beat();
        rig.setTime(Rig::first);
        for (int runs = 1; runs <= 70; ++runs, rig.advance(10s)) {
            a.finish(a.start("job", rig.now()));
            const qint64 kept = rig.call({"XLEN", rig.keys().runs("job")}).number();
            QVERIFY2(kept >= std::min(runs, share) && kept <= share + recordsInABlock,
                     QByteArray::number(kept));
        }
    }

    void anAlertEndsWithTheNextSuccess() {
        Scene scene;
        // Release 0.1 takes a job for plain if its mark is its digest.
        const QString mark = scene.call({"HGET", scene.keys().plain(), "job"}).text();
        QVERIFY(!mark.isEmpty() && mark != scene.a.job("job")->digest);
        scene.a.finish(scene.startNext(), Outcome::Lost);
        scene.a.finish(scene.startNext());
        QVERIFY(scene.alerts("job").endsWith("recovered"));
    }
};

SOLOCRON_TEST(UsualTest)

} // namespace solocron::test

#include "usual_test.moc"
