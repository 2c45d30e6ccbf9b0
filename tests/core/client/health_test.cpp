#include "client/activity.h"
#include "client/diagnosis/judgement.h"
#include "client/health/evidence.h"
#include "client/health/health.h"
#include "schedule/duration.h"
#include "support/main/suite.h"

#include <map>

namespace solocron::client {

/// Jobs that fire every minute, seen at 09:10:30, on a node that has been up since 08:00.
class HealthTest : public QObject {
    Q_OBJECT

    static Instant at(const char* time) { return parseInstant(QString("2027-01-15T%1Z").arg(time)); }

    JobCase& define(const QString& name, const QByteArray& keys = {}) {
        const QByteArray schedule = keys.contains("\"after\"") ? R"("tags":[])" : R"("schedule":"* * * * *")";
        JobCase& made = cases_[name] = {};
        made.record = {.name = name,
                       .definition = '{' + schedule + keys + '}',
                       .digest = "d",
                       .definedAt = at("08:00:00")};
        made.record.cursor = keys.contains("\"after\"") ? std::nullopt : std::optional(at("09:11:00"));
        made.evidence.emplace();
        entries_.insert(name, {"d"});
        return made;
    }

    /// Add a job's records from the oldest to the newest.
    Run& add(const QString& job, Outcome outcome, const char* firing, const QString& reason = {},
             int count = 1) {
        JobCase& owner = cases_.at(job);
        Run run{.id = QString::number(epochMs(at(firing)) * 1000),
                .job = job,
                .outcome = outcome,
                .reason = reason,
                .scheduledAt = at(firing),
                .count = count};
        run.lastScheduledAt = run.scheduledAt + (count - 1) * 1min;
        if (outcome != Outcome::Skipped && outcome != Outcome::Missed) {
            run.node = "alpha";
            run.startedAt = run.scheduledAt;
        }
        if (outcome == Outcome::Running) {
            return owner.job.running.emplace_back(run);
        }
        run.finishedAt = *run.lastScheduledAt + 200ms;
        owner.record.last = reason.startsWith("the previous") ? owner.record.last : run;
        owner.record.succeededAt = outcome == Outcome::Succeeded ? run.finishedAt : owner.record.succeededAt;
        if (outcome != Outcome::Succeeded) {
            owner.evidence->firstProblems.push_back(run);
        }
        std::vector<Run>& list =
            outcome == Outcome::Succeeded ? owner.evidence->successes : owner.evidence->problems;
        return *list.insert(list.begin(), run);
    }

    const JobStatus& judged(const QString& name) {
        fleet_.members.front().table = std::make_shared<Table>(Table{entries_, {}});
        std::vector<JobCase*> all;
        for (auto& [each, jobCase] : cases_) {
            std::vector<Run> running = std::move(jobCase.job.running);
            jobCase.job = statusFrom(jobCase.record);
            jobCase.job.running = std::move(running);
            judgeState(jobCase.job, jobCase.record, fleet_);
            all.push_back(&jobCase);
        }
        const auto find = [this](const QString& job) {
            return cases_.contains(job) ? &cases_.at(job) : nullptr;
        };
        judgeHealth(all, {find}, fleet_);
        return cases_.at(name).job;
    }

    QString health(const QString& name = "job") { return nameOf(judged(name).health); }

    const QString overlap_ = "the previous run was still going";
    std::map<QString, JobCase> cases_;
    store::TableEntries entries_;
    Fleet fleet_;

private Q_SLOTS:
    void init() {
        cases_.clear();
        entries_.clear();
        fleet_ = {.meta = {.now = at("09:10:30")}};
        fleet_.members.push_back({.record = {.name = "alpha", .table = "t", .joinedAt = at("08:00:00")}});
        define("job");
    }

    void aWellJobNeedsNoEvidenceAndNoSecondLook() {
        add("job", Outcome::Succeeded, "09:10:00");
        QCOMPARE(health(), "ok");
        QVERIFY(judged("job").healthReason.isEmpty() && !wantsEvidence(cases_["job"], fleet_.meta.now));
        QVERIFY(cases_["job"].judgedUntil == Instant::max());
    }

    void aRunIsSlowAtThreeTimesTheLongestAndTenSecondsMore() {
        add("job", Outcome::Succeeded, "09:09:00");
        add("job", Outcome::Running, "09:10:00");
        fleet_.meta.now = at("09:10:10.199");
        QCOMPARE(health(), "ok");
        QVERIFY(cases_["job"].judgedUntil == at("09:10:10.200"));
        fleet_.meta.now += 1ms;
        QCOMPARE(health(), "slow");
        cases_["job"].evidence->successes[0].finishedAt = at("09:09:08");
        QCOMPARE(health(), "ok");
        QVERIFY(cases_["job"].judgedUntil == at("09:10:24"));
    }

    void firingsSkippedBehindASlowRunAreStuck() {
        add("job", Outcome::Succeeded, "09:07:00");
        add("job", Outcome::Running, "09:08:00");
        add("job", Outcome::Skipped, "09:09:00", overlap_, 2);
        QCOMPARE(health(), "stuck");
        QVERIFY(
            judged("job").healthReason.contains("since 2027-01-15T09:08:00Z, where recent runs took at most "
                                                "200ms; `solocron cancel job --run "));
        cases_["job"].record.definition.insert(1, R"("slow_after":"none",)");
        QCOMPARE(health(), "ok");
    }

    void aJobThatAlwaysOutlastsItsPeriodIsWell() {
        add("job", Outcome::Succeeded, "09:00:00").finishedAt = at("09:04:30");
        add("job", Outcome::Running, "09:05:00");
        add("job", Outcome::Skipped, "09:06:00", overlap_, 5);
        QCOMPARE(health(), "ok");
    }

    void withNoSuccessTenSkipsMakeARunSlow() {
        add("job", Outcome::Running, "09:00:00");
        Run& skips = add("job", Outcome::Skipped, "09:01:00", overlap_, 9);
        QCOMPARE(health(), "ok");
        skips.count = 10;
        QCOMPARE(health(), "stuck");
    }

    void slowAfterNeedsNoSuccess() {
        define("job", R"(,"slow_after":"20s")");
        add("job", Outcome::Running, "09:10:00");
        QCOMPARE(health(), "slow");
    }

    void threeSkipsAtALock_data() {
        QTest::addColumn<QString>("reason");
        QTest::addColumn<int>("count");
        QTest::addColumn<QString>("expected");
        QTest::newRow("no expiry") << "the lock k was held with no expiry" << 3 << "stuck";
        QTest::newRow("only twice") << "the lock k was held with no expiry" << 2 << "ok";
        QTest::newRow("another job") << "the lock k was held by the job rival" << 3 << "stuck";
        QTest::newRow("another program") << "the lock k was held" << 50 << "ok";
    }

    void threeSkipsAtALock() {
        QFETCH(QString, reason);
        QFETCH(int, count);
        QFETCH(QString, expected);
        define("job", R"(,"lock":{"key":"k"})");
        add("job", Outcome::Skipped, "08:10:00", reason, count);
        QCOMPARE(health(), expected);
        QCOMPARE(judged("job").causeJob, reason.endsWith("rival") ? "rival" : "");
        // The next run has been claimed, and has yet to try the lock.
        Run& next = add("job", Outcome::Running, "09:10:29");
        QCOMPARE(health(), expected);
        next.startedAt = at("09:10:27");
        QCOMPARE(health(), "ok");
    }

    void threeMissesAreStuckUnlessNoNodeWasThere() {
        add("job", Outcome::Missed, "09:00:00", "no node had a free slot in time", 10);
        QCOMPARE(health(), "stuck");
        fleet_.members[0].record.joinedAt = at("09:07:30");
        QCOMPARE(health(), "ok");
        fleet_.members[0].record.joinedAt = at("09:05:30");
        QCOMPARE(health(), "stuck");
        add("job", Outcome::Succeeded, "09:10:00");
        QCOMPARE(health(), "ok");
    }

    void oneMissInEachOfThreeShardsIsNoRow() {
        for (const char* part : {"0", "1", "2"}) {
            add("job", Outcome::Missed, "09:10:00").part = part;
        }
        QCOMPARE(health(), "ok");
    }

    void aFiringThatLiveNodesDoNotClaimIsStuck() {
        cases_["job"].record.cursor = at("09:10:01");
        QCOMPARE(health(), "ok");
        cases_["job"].record.cursor = at("09:00:00");
        QCOMPARE(health(), "stuck");
        fleet_.members[0].record.joinedAt = at("09:10:29");
        QCOMPARE(health(), "ok");
    }

    void runsThatAreAllReplacedAreStuckIfEarlierOnesEnded() {
        for (const bool hasSucceeded : {false, true}) {
            define("job", R"(,"overlap":"replace")");
            if (hasSucceeded) {
                add("job", Outcome::Succeeded, "09:06:00");
            }
            for (const char* firing : {"09:07:00", "09:08:00", "09:09:00"}) {
                QCOMPARE(health(), "ok");
                add("job", Outcome::Cancelled, firing, "replaced by a later firing");
            }
            QCOMPARE(health(), hasSucceeded ? "stuck" : "ok");
        }
    }

    void aRunThatWaitsForALockWithNoExpiryIsStuck() {
        std::optional<Run>& queued = cases_["job"].evidence->firstQueued;
        queued = {.id = "1", .reason = "the lock k was held", .scheduledAt = at("09:10:00")};
        QCOMPARE(health(), "ok");
        queued->reason += " with no expiry";
        QCOMPARE(health(), "stuck");
    }

    void dueRunsBehindAQueueThatStandsStillAreStuck() {
        cases_["job"].record.delayedAt = at("09:09:00");
        cases_["job"].record.queued = 9001;
        QCOMPARE(health(), "stuck");
        add("job", Outcome::Running, "09:10:29");
        QCOMPARE(health(), "ok");
    }

    void theFirstThatAppliesCounts() {
        JobCase& job = define("job", R"(,"overdue_after":"1m")");
        QCOMPARE(health(), "overdue");
        add("job", Outcome::TimedOut, "09:10:00");
        QCOMPARE(health(), "failing");
        QVERIFY(judged("job").overdue && judged("job").healthReason.contains("`solocron rerun job`"));
        entries_.clear();
        QCOMPARE(health(), "unserved");
        job.record.pause = {.from = at("09:10:10")};
        QCOMPARE(health(), "paused");
        job.record.retired = true;
        QCOMPARE(health(), "retired");
    }

    void everyJobDownstreamNamesTheFirstCause() {
        define("other");
        define("c-join", R"(,"after":["other","job"])");
        define("b-next", R"(,"after":["c-join"])");
        define("a-last", R"(,"after":["b-next"])");
        QCOMPARE(health("a-last"), "ok");
        add("job", Outcome::Failed, "09:10:00");
        for (const char* name : {"c-join", "b-next", "a-last"}) {
            QCOMPARE(health(name), "blocked");
            QCOMPARE(judged(name).causeJob, "job");
            QVERIFY(judged(name).healthReason.contains("job, which is failing; `solocron rerun job`"));
        }
        cases_["job"].record.pause = {.from = at("09:10:10")};
        QCOMPARE(health("a-last"), "ok");
        cases_.erase("other");
        QVERIFY(judged("a-last").healthReason.contains("other, which no node has"));
    }

    void aCycleBetweenTwoNodesFilesIsJudged() {
        define("one", R"(,"after":["two"])");
        define("two", R"(,"after":["one"])");
        add("one", Outcome::Failed, "09:10:00");
        QCOMPARE(health("two"), "blocked");
        add("one", Outcome::Succeeded, "09:10:10");
        QCOMPARE(health("two"), "ok");
    }

    void aDeadlineCountsFromTheFirstFiringThatHasNotSucceeded() {
        define("job", R"(,"deadline":"2m","slow_after":"none")");
        add("job", Outcome::Succeeded, "09:07:00");
        Run& run = add("job", Outcome::Running, "09:09:00");
        QCOMPARE(health(), "ok");
        QVERIFY(cases_["job"].judgedUntil == at("09:11:00"));
        run.cause = Cause::Backfill;
        run.scheduledAt = at("01:00:00");
        QCOMPARE(health(), "ok");
        add("job", Outcome::Skipped, "09:07:30", "the job was paused");
        add("job", Outcome::Skipped, "09:07:40", "the lock k was held");
        QCOMPARE(health(), "ok");
        add("job", Outcome::Cancelled, "09:08:00");
        QCOMPARE(health(), "overdue");
        QCOMPARE(judged("job").overdueReason,
                 "the firing of 2027-01-15T09:08:00Z has not succeeded within its deadline of 2m");
        add("job", Outcome::Succeeded, "09:10:00");
        QCOMPARE(health(), "ok");
    }

    void aDeadlinePassesWhileAJobWaitsForOthers() {
        define("job", R"(,"slow_after":"none")");
        define("early");
        define("middle", R"(,"after":["early","job"])").evidence->ready = QStringList{"early"};
        define("report", R"(,"after":["middle"],"deadline":"5m")");
        Run& run = add("job", Outcome::Running, "09:06:00");
        QCOMPARE(health("report"), "ok");
        run.scheduledAt = at("09:05:00");
        QCOMPARE(health("report"), "overdue");
        QCOMPARE(health("middle"), "ok");
    }
};

SOLOCRON_TEST(HealthTest)

} // namespace solocron::client

#include "health_test.moc"
