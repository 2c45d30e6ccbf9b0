#include "core/store/rig.h"
#include "store/records.h"
#include "store/session/run_figures.h"

namespace solocron::test {

/// node/progress.lua, and the figures that the end of a run brings
class ProgressTest : public QObject {
    Q_OBJECT

    struct Going : Rig {
        Going() {
            setTime(first);
            grant = a.start("job", first);
        }

        void report(Caller& caller, const RunProgress& progress) {
            blockOn(store::writeProgress(&caller.session, {{grant.run.id, progress}}));
        }

        std::optional<Run> running() {
            return store::parseRun(
                call({"HGET", keys().running(a.session.holder()), grant.run.id.toUtf8()}).bytes);
        }

        Caller& a = add("a", {defined("job")});
        store::Grant grant;
    };

    static RunProgress half() { return {49'999'999'999'999, 99'999'999'999'998, R"(a "b" \ é 😀)"}; }

private Q_SLOTS:
    void aLostRunShowsHowFarItGot() {
        Going rig;
        rig.report(rig.a, half());
        QVERIFY(rig.running()->progress == half());
        rig.a.die();
        QCOMPARE(rig.outcomes("job"), "lost");
        QVERIFY(rig.records("job").at(0).progress == half());
    }

    void aReportThatComesAfterTheEndChangesNothing() {
        Going rig;
        rig.a.finish(rig.grant);
        const QStringList before = rig.state();
        rig.report(rig.a, half());
        QCOMPARE(differences(before, rig.state()), "");
    }

    void theEndCarriesTheFigures_data() {
        QTest::addColumn<bool>("isPlain");
        QTest::newRow("the short way") << true;
        QTest::newRow("the full way") << false;
    }

    void theEndCarriesTheFigures() {
        QFETCH(bool, isPlain);
        Going rig;
        rig.a.finish(rig.grant);
        rig.setTime(Rig::first + 10s);
        rig.grant = rig.a.start("job", rig.now());
        rig.report(rig.a, {.text = "earlier"});
        const store::Ending ending{.record = rig.grant.record,
                                   .outcome = Outcome::Succeeded,
                                   .finishedAt = rig.now(),
                                   .plainUntil = isPlain ? rig.grant.plainUntil : std::nullopt,
                                   .cost = {1234ms, 5LL << 40},
                                   .progress = half()};
        QCOMPARE(ending.isPlain(), isPlain);
        store::FinishRequest request(store::RequestSeries(rig.a.session, "figures").next());
        request.add(*rig.a.job("job"), rig.grant.run.id, ending);
        QVERIFY(blockOn(request.send(&rig.a.session)).at(0) == store::Reported::Done);

        const Run record = rig.records("job").at(1);
        QCOMPARE(record.cost.cpuTime, 1234ms);
        QCOMPARE(record.cost.peakMemory, 5LL << 40);
        QVERIFY(record.progress == half());
        QVERIFY(!rig.running());
    }
};

SOLOCRON_TEST(ProgressTest)

} // namespace solocron::test

#include "progress_test.moc"
