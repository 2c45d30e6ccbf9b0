#include "ui/support/driving.h"
#include "ui/widgets/timeline/timeline.h"

#include <QSignalSpy>

namespace solocron::ui {

class TimelineTest : public QObject {
    Q_OBJECT

    Clock clock_;
    std::optional<Timeline> timeline_;
    QString chosen_;

    Run ran(const QString& id, const QString& node, Duration ago, Duration length) const {
        const Instant start = clock_.now() - ago;
        return {.id = id,
                .outcome = Outcome::Succeeded,
                .startedAt = start,
                .finishedAt = start + length,
                .node = node};
    }

    void press(Qt::Key key) { QTest::keyClick(&*timeline_, key); }

private Q_SLOTS:
    void init() {
        const Run missed{.id = "missed", .outcome = Outcome::Missed, .scheduledAt = clock_.now() - 70s};
        const std::array runs{ran("long", "a", 60s, 30s), ran("within", "a", 50s, 5s),
                              ran("other", "b", 48s, 1ms), ran("later", "a", 20s, 5s)};
        timeline_.emplace(clock_);
        timeline_->setLanes(lanesOf({"a", "idle"}, {&missed, runs.data(), &runs[1], &runs[2], &runs[3]}));
        timeline_->setComing({{"soon", Schedule::parse("@every 5s")}});
        timeline_->resize(1000, 400);
        timeline_->show();
        connect(&*timeline_, &Timeline::runChosen, this, [this](const Run& run) { chosen_ = run.id; });
        connect(&*timeline_, &Timeline::jobChosen, this, [this](const QString& job) { chosen_ = job; });
    }

    void cleanup() { timeline_.reset(); }

    void runsThatOverlapHaveTracksOfTheirOwn() {
        const auto top = [this](const char* id) { return timeline_->placeOf(id).top(); };
        QVERIFY(!timeline_->placeOf("long").intersects(timeline_->placeOf("within")));
        QCOMPARE(top("later"), top("long"));
        QVERIFY(top("within") < top("other") && top("other") < top("missed"));
    }

    void aClickOpensARunOrAComingJob() {
        for (const char* id : {"long", "within", "other", "missed"}) {
            QTest::mouseClick(&*timeline_, Qt::LeftButton, {}, timeline_->placeOf(id).center().toPoint());
            QCOMPARE(chosen_, id);
        }
        QTest::mouseClick(&*timeline_, Qt::LeftButton, {}, {950, 50});
        QCOMPARE(chosen_, "soon");
    }

    void theRowOfTheOtherJobsCanBeClicked() {
        const QSignalSpy chosen(&*timeline_, &Timeline::othersChosen);
        timeline_->setComing({{"soon", Schedule::parse("@every 5s")}}, {clock_.now() + 1h});
        QTest::mouseClick(&*timeline_, Qt::LeftButton, {}, timeline_->placeOfOthers().center().toPoint());
        QCOMPARE(chosen.count(), 1);
    }

    void stretchesThatDidNotRunAreNotDrawnOverEachOther() {
        const Run first{.id = "first",
                        .outcome = Outcome::Skipped,
                        .scheduledAt = clock_.now() - 60s,
                        .lastScheduledAt = clock_.now()};
        Run second = first;
        second.id = "second";
        timeline_->setLanes(lanesOf({"a"}, {&first, &second}));
        QVERIFY(!timeline_->placeOf("first").intersects(timeline_->placeOf("second")));
    }

    void draggingPansAndOpensNothing() {
        chosen_.clear();
        const QPoint start = timeline_->placeOf("long").center().toPoint();
        QTest::mousePress(&*timeline_, Qt::LeftButton, {}, start);
        QTest::mouseMove(&*timeline_, start + QPoint(100, 0));
        QTest::mouseRelease(&*timeline_, Qt::LeftButton, {}, start + QPoint(100, 0));
        QVERIFY(std::abs(timeline_->placeOf("long").center().x() - start.x() - 100) < 2);
        QVERIFY(!timeline_->followsNow() && chosen_.isEmpty());
        press(Qt::Key_Home);
        QVERIFY(timeline_->followsNow());
    }

    void theKeyboardZoomsAndReachesEachRun() {
        const double width = timeline_->placeOf("long").width();
        press(Qt::Key_Minus);
        QCOMPARE(timeline_->placeOf("long").width(), width / 2);
        for (const auto& [key, id] : {std::pair(Qt::Key_Left, "later"),
                                      {Qt::Key_Left, "within"},
                                      {Qt::Key_Down, "other"},
                                      {Qt::Key_Down, "missed"}}) {
            press(key);
            press(Qt::Key_Return);
            QCOMPARE(chosen_, id);
        }
    }
};

SOLOCRON_TEST(TimelineTest)

} // namespace solocron::ui

#include "timeline_test.moc"
