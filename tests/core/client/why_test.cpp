#include "client/activity.h"
#include "client/diagnosis/judgement.h"
#include "client/diagnosis/why.h"
#include "schedule/duration.h"
#include "support/main/suite.h"

namespace solocron::client {

/// A job that fires on the hour, seen at 09:10, and one node that has it.
class WhyTest : public QObject {
    Q_OBJECT

    static Instant at(const char* time) { return parseInstant(QString("2027-01-15T%1Z").arg(time)); }

    void define(const QByteArray& keys) { record_.definition = R"({"schedule":"0 * * * *")" + keys + '}'; }

    Run& add(Outcome outcome, const char* firing = "09:00:00") {
        Run run{.id = QString::number(situation_.records.size() + 1),
                .job = "report",
                .outcome = outcome,
                .scheduledAt = at(firing)};
        if (outcome != Outcome::Queued && outcome != Outcome::Skipped && outcome != Outcome::Missed) {
            run.node = "alpha";
            run.startedAt = run.scheduledAt;
        }
        if (isFinal(outcome)) {
            run.finishedAt = run.scheduledAt + 90s;
        }
        return situation_.records.emplace_back(run);
    }

    const Situation& judged() {
        situation_.job = statusFrom(record_);
        std::ranges::copy_if(situation_.records, std::back_inserter(situation_.job.running),
                             [](const Run& run) { return run.outcome == Outcome::Running; });
        judgeState(situation_.job, record_, situation_.fleet);
        return situation_;
    }

    QString past() { return explainLastFiring(judged()); }
    QString present() { return explainPresent(judged()); }
    Member& node() { return situation_.fleet.members.front(); }
    void giveNode(const store::TableEntry& entry) {
        node().table = std::make_shared<Table>(Table{{{"report", entry}}, {"report"}});
    }

    const QString next_ = "The next firing is at 2027-01-15T10:00:00Z (in 50m).";
    const QString firing_ = "The firing of 2027-01-15T09:00:00Z (10m ago) ";
    store::JobRecord record_;
    Situation situation_;

private Q_SLOTS:
    void init() {
        record_ = {.name = "report", .digest = "d1", .definedAt = at("01:30:00"), .cursor = at("10:00:00")};
        define("");
        situation_ = {};
        situation_.fleet.meta.now = at("09:10:00");
        situation_.fleet.members.push_back({.record = {.name = "alpha", .slots = 2, .table = "t"}});
        giveNode({"d1"});
    }

    void aSuccess() {
        add(Outcome::Succeeded).startedAt = at("09:00:04");
        QCOMPARE(past(), firing_ + "succeeded on alpha in 1m26s (started 4s late).");
        QCOMPARE(present(), "Nothing holds it back; the next firing is at 2027-01-15T10:00:00Z (in 50m).");
    }

    void aFailureWithARetryToCome() {
        define(R"(,"retries":2)");
        add(Outcome::Failed).exitCode = 3;
        Run& retry = add(Outcome::Queued);
        retry.attempt = 2;
        retry.readyAt = at("09:11:00");
        situation_.firstQueued = retry;
        record_.queued = 1;
        QCOMPARE(past(), firing_ + "failed on alpha after 1m30s (attempt 1 of 3): exit code 3; attempt 2 is "
                                   "queued; see `solocron logs report --run 1`.");
        QCOMPARE(present(), "1 run is queued; the retry may start at 2027-01-15T09:11:00Z (in 1m). " + next_);
    }

    void aQueuedRunSaysWhatKeepsIt() {
        situation_.firstQueued = add(Outcome::Queued);
        situation_.firstQueued->node = "alpha";
        record_.queued = 1;
        giveNode({.digest = "d1", .labelsMatch = false});
        QVERIFY(present().contains("1 run is queued, waiting for alpha, which is in its initial delay."));
        define(R"(,"labels":{"role":"db"})");
        QVERIFY(present().contains("1 run is queued, waiting for alpha, which lacks the labels."));
        node().table = std::make_shared<Table>();
        QVERIFY(present().contains("waiting for alpha, which does not have the job."));
        giveNode({"d1"});
        situation_.firstQueued->reason = "the lock K was held";
        QCOMPARE(present(), "1 run is queued because the lock K was held. " + next_);
    }

    void oneShardOfThreeTimedOut() {
        for (int shard = 0; shard < 3; ++shard) {
            Run& run = add(shard == 1 ? Outcome::TimedOut : Outcome::Succeeded);
            run.shard = shard;
            run.part = QString::number(shard);
        }
        QCOMPARE(past(), firing_ + "has 3 parts: 2 succeeded and 1 timed out. Shard 1 timed out on alpha "
                                   "after 1m30s; see `solocron logs report --run 2`.");
    }

    void aFiringWithinAStretch() {
        Run& stretch = add(Outcome::Missed, "03:00:00");
        stretch.count = 6;
        stretch.lastScheduledAt = at("08:00:00");
        stretch.reason = "no node claimed it in time";
        add(Outcome::Succeeded);
        situation_.at = at("05:20:00");
        QCOMPARE(past(), "The firing of 2027-01-15T05:00:00Z (4h10m ago) was missed (one of 6 firings from "
                         "2027-01-15T03:00:00Z "
                         "to 2027-01-15T08:00:00Z): no node claimed it in time.");
    }

    void aTriggerDoesNotHideTheFiringBeforeIt() {
        add(Outcome::Cancelled).reason = "cancelled by ada";
        add(Outcome::Succeeded, "09:05:00").cause = Cause::Trigger;
        QCOMPARE(past(), firing_ +
                             "was cancelled on alpha after 1m30s: cancelled by ada. The run triggered at "
                             "2027-01-15T09:05:00Z (5m ago) succeeded on alpha in 1m30s.");
    }

    void firingsWithNoRecord() {
        situation_.at = at("05:20:00");
        QVERIFY(past().startsWith("No record is kept of the firing of 2027-01-15T05:00:00Z"));
        situation_.at = at("01:00:00");
        QCOMPARE(past(),
                 "No firing is on record up to then; it was defined at 2027-01-15T01:30:00Z (7h40m ago).");
    }

    void allNodesAway() {
        node().state = NodeState::Silent;
        record_.cursor = at("07:00:00");
        QCOMPARE(past(), "No node has taken the firing of 2027-01-15T09:00:00Z (10m ago), nor the 2 firings "
                         "before it; it can still start late.");
        QCOMPARE(present(),
                 "It is unserved, as no node can take it: alpha is silent; start a node that has it. " +
                     next_);
        define(R"(,"max_late":"5m")");
        QVERIFY(past().endsWith("it will be recorded as missed."));
    }

    void aDrainedNode() {
        node().state = NodeState::Draining;
        node().drained = true;
        QCOMPARE(present(), "It is unserved, as no node can take it: alpha is drained; `solocron undrain "
                            "alpha` would let it run. " +
                                next_);
    }

    void missingLabels() {
        define(R"(,"labels":{"role":"db"})");
        giveNode({"d1", false});
        QCOMPARE(judged().job.reason, "no node has the labels role=db");
        QCOMPARE(judged().job.state, JobState::Unserved);
    }

    void pauses() {
        record_.pause = {at("08:30:00"), at("11:30:00"), "upgrade", "ada@laptop"};
        QCOMPARE(present(),
                 "It has been paused since 2027-01-15T08:30:00Z (40m ago) by ada@laptop (\"upgrade\"), until "
                 "2027-01-15T11:30:00Z (in 2h20m); `solocron resume report` ends that. The next firing is at "
                 "2027-01-15T12:00:00Z (in 2h50m).");
        record_.pause->until = at("09:00:00");
        QCOMPARE(judged().job.state, JobState::Active);
        situation_.fleet.meta.pause = {at("09:05:00")};
        QCOMPARE(present(), "The whole namespace has been paused since 2027-01-15T09:05:00Z (5m ago); "
                            "`solocron resume --all` ends that.");
    }

    void aLongRunOnAFullNode() {
        add(Outcome::Running);
        node().record.running = 2;
        QCOMPARE(past(), firing_ + "has been running on alpha for 10m.");
        QCOMPARE(
            present(),
            "While run 1 goes on (10m so far, on alpha), new firings are skipped. Every slot is taken on "
            "the nodes that could run it: alpha. " +
                next_);
    }

    void heldKeys() {
        situation_.locks = {{.key = "task", .db = 2, .kind = LockKind::Plain}};
        QVERIFY(
            present().startsWith("Its lock task in database 2 is held by another program with no expiry"));
        situation_.locks = {{.kind = LockKind::Lease, .holder = "beta", .holderAlive = false, .ttl = 40s}};
        QVERIFY(present().startsWith("Its lease is held by beta, which is silent, for another 40s"));
    }

    void waitingForOtherJobsAndOverdue() {
        record_.definition = R"({"after":["dump","sync"],"overdue_after":"2h"})";
        situation_.awaited = QStringList{"sync"};
        QCOMPARE(
            present(),
            "It runs once sync has succeeded. It is overdue: it should succeed every 2h, and never has.");
    }

    void recoveryAndRetirement() {
        situation_.fleet.meta.recoveryUntil = at("09:10:03");
        QVERIFY(present().contains("claims wait up to 3s"));
        record_.retired = true;
        QVERIFY(present().endsWith("`solocron forget report`."));
    }
};

SOLOCRON_TEST(WhyTest)

} // namespace solocron::client

#include "why_test.moc"
