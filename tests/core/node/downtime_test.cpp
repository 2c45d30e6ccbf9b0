#include "core/node/scenes.h"
#include "job/files/job_file.h"
#include "node/dispatch/catch_up.h"

#include <QRandomGenerator>

namespace solocron::test {

class DowntimeTest : public QObject {
    Q_OBJECT

    static Instant thisHour(Cluster& cluster) {
        return std::chrono::floor<std::chrono::hours>(cluster.now());
    }

    /// Stores the jobs, and leaves no node up.
    static void visit(Cluster& cluster) { cluster.startNode("a").stop(); }

    /// A schedule of every hour, whose last firing was half an hour ago, and when that was.
    static std::pair<QString, Instant> hourly(Cluster& cluster) {
        const auto last = std::chrono::floor<std::chrono::minutes>(cluster.now()) - 30min;
        return {QString("schedule = '%1 * * * *'\n").arg(last.time_since_epoch().count() % 60), last};
    }

private Q_SLOTS:
    void threeDaysDownAreOneMissedRecordAndOneCatchUp() {
        Cluster cluster("");
        const auto [schedule, last] = hourly(cluster);
        cluster.write("jobs.toml", job("report", schedule) + job("strict", schedule + "max_late = '10m'") +
                                       job("held", schedule + "lock = { hold = '9s' }"));
        visit(cluster);
        for (const char* name : {"report", "strict", "held"}) {
            cluster.setCursor(name, last - 72h);
        }
        cluster.startNodes(3);
        QCOMPARE(cluster.awaitRecords("report", Outcome::Succeeded).front().scheduledAt, last);
        for (const char* name : {"strict", "held"}) {
            EVENTUALLY(cluster.awaitRecords(name, Outcome::Missed).front().count == 73);
            QCOMPARE(cluster.records(name).size(), 1U);
        }
        cluster.stopNodes();
        QCOMPARE(cluster.records("report").size(), 2U);
        QCOMPARE(cluster.records("report", Outcome::Missed).at(0).count, 72);
        QCOMPARE(starts(cluster, "report").size(), 1U);
    }

    void catchUpAllRunsInOrderWithinMaxLate() {
        Cluster cluster("");
        const auto [schedule, last] = hourly(cluster);
        const QString alone = "mkdir $DIR/busy && " + noteStart + " && sleep 0.05 && rmdir $DIR/busy";
        cluster.write("jobs.toml", job("all", schedule + "catch_up = 'all'\nmax_late = '5h'", alone));
        visit(cluster);
        cluster.setCursor("all", last - 9h);
        cluster.startNodes(3);
        cluster.awaitRecords("all", Outcome::Succeeded, 5);
        const std::vector<Start> started = starts(cluster, "all");
        for (size_t i = 0; i < started.size(); ++i) {
            QCOMPARE(started[i].scheduledAt, formatScheduled(last - 4h + i * 1h));
        }
        QCOMPARE(cluster.records("all", Outcome::Missed).at(0).count, 5);
        QCOMPARE(unaccounted(cluster.records("all"), 1h), "");
    }

    void aPauseIsNeverCaughtUpEvenIfNoNodeSawIt() {
        Cluster cluster("");
        const auto [schedule, last] = hourly(cluster);
        cluster.write("jobs.toml", job("report", schedule));
        visit(cluster);
        cluster.setCursor("report", last - 74h);
        const QString pause = QString(R"({"from":%1,"until":%2,"changed_at":%2})")
                                  .arg(epochMs(last - 71h - 1min))
                                  .arg(epochMs(last + 1min));
        cluster.redis().call({"HSET", cluster.store().keys().pauses(), "report", pause.toUtf8()});
        cluster.startNodes(2);
        EVENTUALLY(cluster.awaitRecords("report", Outcome::Skipped).front().count == 72);
        QCOMPARE(cluster.records("report", Outcome::Missed).at(0).count, 3);
        QCOMPARE(cluster.records("report").size(), 2U);
    }

    void twoPausesOfTheNamespaceThatNoNodeSawAreNotCaughtUp() {
        Cluster cluster(job("tick", "schedule = '@every 100ms'\ncatch_up = 'all'"));
        visit(cluster);
        blockOn(cluster.operations().pause({store::allJobs}, {}, ""));
        const Instant inside = fromEpochMs(epochMs(cluster.now()) / 100 * 100) + 200ms;
        EVENTUALLY(cluster.now() > inside + 100ms);
        blockOn(cluster.operations().resume({store::allJobs}));
        blockOn(cluster.operations().pause({store::allJobs}, {}, ""));
        blockOn(cluster.operations().resume({store::allJobs}));
        const QString afterwards = formatMeasured(cluster.now() + 1s);
        cluster.startNode("a");
        EVENTUALLY(awaitStarts(cluster, "tick").back().scheduledAt > afterwards);
        const std::vector<Start> started = starts(cluster, "tick");
        QCOMPARE(std::ranges::count(started, formatScheduled(inside), &Start::scheduledAt), 0);
    }

    void firingsThatAChangedScheduleLeavesBehindHaveARecord() {
        Cluster cluster("");
        const auto [schedule, last] = hourly(cluster);
        cluster.write("jobs.toml", job("report", schedule));
        visit(cluster);
        cluster.setCursor("report", last - 2h);
        cluster.write("jobs.toml", job("report", "schedule = '@yearly'"));
        cluster.startNode("a");
        QCOMPARE(cluster.records("report", Outcome::Skipped).at(0).scheduledAt, last - 2h);
    }

    void aNewNodeDoesNotCatchUpRunOnAll() {
        Cluster cluster("");
        const auto [schedule, last] = hourly(cluster);
        cluster.write("jobs.toml", job("each", schedule + "run_on = 'all'"));
        visit(cluster);
        cluster.setCursor("each", last);
        cluster.startNode("new");
        QCOMPARE(cluster.awaitRecords("each", Outcome::Missed).front().reason,
                 "no node was eligible when it was due");
        QVERIFY(starts(cluster, "each").empty());
    }

    void aChangedScheduleActsOnlyForwardsAndKeepsHistoryAndPause() {
        Cluster cluster("");
        const auto hourIn = [&](Duration offset) {
            return QString("schedule = '0 %1 * * *'")
                .arg((thisHour(cluster) + offset).time_since_epoch() / 1h % 24);
        };
        cluster.write("jobs.toml", job("report", hourIn(6h)));
        cluster.startNode("a");
        cluster.trigger("report");
        cluster.awaitRecords("report", Outcome::Succeeded);
        blockOn(cluster.operations().pause({"report"}, {}, "repairs"));
        const Instant tomorrow = thisHour(cluster) + 18h;
        cluster.write("jobs.toml", job("report", hourIn(-6h)));
        EVENTUALLY(cluster.redis().call({"ZSCORE", cluster.store().keys().cursors(), "report"}).number() >=
                   epochMs(tomorrow));
        QCOMPARE(cluster.records("report").size(), 1U);
        QVERIFY_THROWS_EXCEPTION(store::Refusal, cluster.trigger("report"));
    }

    void claimsCoverEveryFiringOnceWhereverTheCursorIs() {
        QRandomGenerator random(7);
        for (int round = 0; round < 500; ++round) {
            const JobPtr job =
                callbackJob("j", "@every 7s", round % 2 == 0 ? "" : "catch_up = 'all'\nmax_late = '1m'");
            const Instant start = fromEpochMs(1'800'000'000'000 + random.bounded(14) * 500);
            const Instant now = start + Duration(random.bounded(300'000));
            const Instant split = start + Duration(random.bounded(300'000));
            Instant cursor = start;
            qint64 covered = 0;
            while (cursor <= now) {
                for (const store::Claim& claim : node::claimsFor(job, cursor, now, split)) {
                    QCOMPARE(claim.cursor, cursor);
                    QVERIFY(claim.next > cursor && claim.firings.last <= now);
                    QVERIFY(claim.firings.first >= split || claim.firings.last < split);
                    QVERIFY(!claim.toRun || now - claim.firings.first <= (round % 2 == 0 ? 7s : 60s));
                    covered += claim.firings.count;
                    cursor = *claim.next;
                }
            }
            QCOMPARE(covered, job->schedule.between(start, now).value_or(Stretch()).count);
        }
    }
};

SOLOCRON_TEST(DowntimeTest)

} // namespace solocron::test

#include "downtime_test.moc"
