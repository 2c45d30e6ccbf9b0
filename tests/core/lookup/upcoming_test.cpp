#include "client/lookup/job_filter.h"
#include "client/lookup/upcoming.h"
#include "core/lookup/looked_at.h"

namespace solocron::test {

class UpcomingTest : public QObject {
    Q_OBJECT

    static constexpr Instant first = Rig::first;

    /// Each with its seconds after `first`, and a run with a star: "job 0, job* 5, more".
    static QString toCome(LookedAt& rig, Duration span, int limit = 100, const QString& glob = {}) {
        const auto listing = blockOn(rig.console.upcoming({glob, {}}, first + span, limit));
        QStringList items;
        for (const client::Upcoming& item : listing.items) {
            items += QString("%1%2 %3").arg(item.job, item.run ? "*" : "").arg((item.at - first) / 1s);
        }
        return items.join(", ") + (listing.hasMore ? ", more" : "");
    }

private Q_SLOTS:
    void firingsAndRetriesAreMergedAndCut() {
        LookedAt rig;
        Caller& a = rig.add("a", {defined("ten", "retries = 1\nretry_delay = '2s'"),
                                  defined("twenty", "", "@every 20s"), defined("next", "after = ['ten']")});
        QCOMPARE(toCome(rig, 20s), "ten 0, twenty 0, ten 10, ten 20, twenty 20");
        QCOMPARE(toCome(rig, 20s, 2, "tw*"), "twenty 0, twenty 20");
        QCOMPARE(toCome(rig, 24h * 36'500, 2), "ten 0, twenty 0, more");

        rig.setTime(first);
        a.finish(a.start("ten", first), Outcome::Failed);
        QVERIFY(toCome(rig, 10s, 100, "ten").contains(QRegularExpression("^ten\\* [12], ten 10$")));
    }

    void delayedRunsAreListedUntilTheyAreCancelled() {
        LookedAt rig;
        rig.add("a", {defined("job", "", "@every 1h")});
        for (const int seconds : {50, 20, 7200}) {
            const Demand demand{.at = first + seconds * 1s, .key = QString::number(seconds)};
            blockOn(rig.console.trigger("job", demand));
        }
        QCOMPARE(toCome(rig, 1h), "job 0, job* 20, job* 50, job 3600");
        QCOMPARE(toCome(rig, 1min, 2), "job 0, job* 20, more");
        blockOn(rig.console.cancelByKey("job", "20"));
        QCOMPARE(toCome(rig, 1min), "job 0, job* 50");
    }

    void aShiftedFiringIsListedOnTheDayThatItMovesTo() {
        LookedAt rig;
        // `first` is Friday the 15th, at 08:00.
        rig.add("a", {defined("job", "exclude = ['* * * * SAT,SUN']\nshift = 'after'", "0 8 16 * *")});
        QCOMPARE(toCome(rig, 96h), QString("job %1").arg(72h / 1s));
    }

    void aJobWithADelayHasOnlyItsNextFiring() {
        LookedAt rig;
        rig.setTime(first);
        Caller& a = rig.add("a", {defined("job", "", "@delay 30s")});
        const Instant firing = *rig.cursor("job");
        rig.setTime(firing);
        const auto verdicts = a.claim({{a.job("job"), firing, {firing, firing, 1}, true, firing + 30s}});
        QVERIFY(
            blockOn(rig.console.upcoming({}, first + 1h, 9)).items.at(0).note.startsWith("at the earliest"));
        rig.setTime(first + 4s);
        a.finish(verdicts.at(0).grants.at(0));
        QCOMPARE(toCome(rig, 1h), "job 34");
        blockOn(rig.operations.pause({"job"}, 1min, ""));
        QCOMPARE(toCome(rig, 1h), "job 64");
    }

    void pausedAndRetiredJobsDoNotFireAndUnservedOnesSaySo() {
        LookedAt rig;
        Caller& a = rig.add("a", {defined("held"), defined("brief"), defined("gone"), defined("free")});
        a.load({a.job("held"), a.job("brief"), a.job("free")});
        blockOn(rig.operations.pause({"held"}, {}, ""));
        blockOn(rig.operations.pause({"brief"}, 5s, ""));
        QCOMPARE(toCome(rig, 10s), "free 0, brief 10, free 10");
        blockOn(rig.operations.pause({"*"}, 15s, ""));
        QCOMPARE(toCome(rig, 20s), "brief 20, free 20");

        rig.setTime(first + 45s);
        QCOMPARE(toCome(rig, 50s, 100, "free"), "free 0, free 50");
        QVERIFY(blockOn(rig.console.upcoming({}, rig.now(), 1)).items.at(0).note.startsWith("unserved"));
    }
};

SOLOCRON_TEST(UpcomingTest)

} // namespace solocron::test

#include "upcoming_test.moc"
