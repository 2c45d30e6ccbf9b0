#include "faults/harness/checker.h"
#include "support/main/suite.h"

namespace solocron::faults {

/// Each promise is broken in a made-up history, and each limit is tried from both sides.
class CheckerTest : public QObject {
    Q_OBJECT

    static Instant second(double number) { return fromEpochMs(1'800'000'000'000 + qint64(number * 1000)); }

    static Start startAt(double scheduled, double at) {
        return {.job = "job",
                .scheduledAt = second(scheduled),
                .token = epochMs(second(at)) * 1000,
                .life = "a0",
                .at = second(at),
                .exitCode = 0};
    }

    static Record passed(double first, double last, const QString& outcome) {
        return {.job = "job",
                .first = second(first),
                .last = second(last),
                .count = qint64(last - first) + 1,
                .outcome = outcome};
    }

    static Event loss(double at) { return {.type = "loss", .from = second(at), .to = second(at)}; }

    /// "ok", or the promises that were broken.
    QString verdict() const {
        QStringList promises;
        for (const QString& violation : check(history_).violations) {
            promises.append(violation.section(':', 0, 0));
        }
        promises.removeDuplicates();
        return promises.isEmpty() ? "ok" : promises.join(", ");
    }

    /// The same, or else the limits that excused a breach.
    QString excuse() const {
        const QStringList limits = check(history_).figures["beyond_limits"].keys();
        return verdict() != "ok" || limits.isEmpty() ? verdict() : limits.join(", ");
    }

    static Event step(double at, Duration amount) {
        return {.type = "clock", .from = second(at), .amount = amount};
    }

    Event& add(const Event& event) { return history_.events.emplace_back(event); }
    JobSpec& job() { return history_.jobs["job"]; }
    void letRunsMeet() { history_.starts[1].met = {history_.starts[0].token}; }

    /// The fourth firing was queued at 4 s, and vanished in a loss at 20 s.
    void loseAQueuedRun() {
        history_.eras[0][2] = passed(3, 3, "missed");
        history_.eras[0].push_back(passed(4, 4, "queued"));
        history_.eras[0].back().id = QString::number(epochMs(second(4)) * 1000);
        history_.eras.emplace_back();
        add(loss(20));
    }

    /// The two runs meet, and are parts of firings that were divided in these ways.
    void letPartsMeet(const QString& olderLayout, const QString& newerLayout) {
        job().changesParts = true;
        letRunsMeet();
        history_.starts[0].layout = olderLayout;
        history_.starts[1].layout = newerLayout;
        history_.starts[0].part = history_.eras[0][0].part = "0";
        history_.starts[1].part = history_.eras[0][1].part = "1";
    }

    Event& life() { return history_.events[1]; }

    History history_;

private Q_SLOTS:
    /// Of four firings, the first two ran and the others were missed.
    void init() {
        history_ = {.jobs = {{"job", {.name = "job", .period = 1s}}},
                    .events = {{"trial", {}, {}, second(0), second(4.5)},
                               {"life", "a0", "a", second(-9), second(99)}},
                    .starts = {startAt(1, 1), startAt(2, 2)},
                    .eras = {{passed(1, 1, "succeeded"), passed(2, 2, "succeeded"), passed(3, 4, "missed")}}};
        history_.eras[0][0].token = history_.starts[0].token;
        history_.eras[0][1].token = history_.starts[1].token;
        QCOMPARE(verdict(), "ok");
    }

    void aRepeatNeedsBothALossAndADeadNode() {
        history_.starts.push_back(startAt(2, 4));
        life().to = second(2.5);
        QCOMPARE(verdict(), "twice");
        history_.events.push_back(loss(3));
        QCOMPARE(verdict(), "ok");
        life().to = second(9);
        QCOMPARE(verdict(), "twice");
    }

    void anOverlapNeedsALossAnAbsentHolderAndTheWait() {
        letRunsMeet();
        history_.events.push_back({"impaired", {}, "a", second(1), second(9)});
        QCOMPARE(verdict(), "overlap");
        history_.events.push_back(loss(1.5));
        QCOMPARE(verdict(), "overlap");
        history_.starts[1].at = second(7);
        QCOMPARE(verdict(), "ok");
        history_.events[2].subject = "b";
        QCOMPARE(verdict(), "overlap");
    }

    void aGroupMayBeFullButNotOverItsLimit() {
        history_.jobs["other"] = {.name = "other", .groupLimit = 2};
        history_.starts.push_back(startAt(7, 7));
        history_.starts.back().job = "other";
        history_.starts.back().met = {history_.starts[0].token};
        QCOMPARE(verdict(), "ok");
        history_.starts.back().met.push_back(history_.starts[1].token);
        QCOMPARE(verdict(), "group");
        add(loss(1.5));
        QCOMPARE(verdict(), "group");
        add({"impaired", {}, "a", second(1), second(9)});
        QCOMPARE(excuse(), "group/holder_out_of_touch");
    }

    void aPauseHoldsThroughALossIfANodeKnewIt() {
        history_.starts.erase(history_.starts.begin());
        history_.eras[0][0] = passed(1, 1, "skipped");
        history_.events.push_back({"pause", {}, "job", second(-5), second(3), second(-5)});
        QCOMPARE(verdict(), "pause");
        history_.events.push_back(loss(1.5));
        QCOMPARE(verdict(), "pause");
        life().from = second(1);
        QCOMPARE(verdict(), "ok");
    }

    void noticesAnEarlyStart() {
        history_.starts[1].at -= 1ms;
        QCOMPARE(verdict(), "early");
    }

    void noticesTokensOutOfOrder() {
        std::swap(history_.starts[0], history_.starts[1]);
        QCOMPARE(verdict(), "token");
    }

    void noticesAFiringWithNoTrace() {
        history_.eras[0][2] = passed(3, 3, "missed");
        QCOMPARE(verdict(), "unaccounted");
        history_.eras[0].push_back(passed(4, 4, "queued"));
        QCOMPARE(verdict(), "unaccounted");
    }

    void noticesARunWithNoRecord() {
        history_.eras[0].erase(history_.eras[0].begin());
        QCOMPARE(verdict(), "unaccounted");
    }

    void noticesTwoRecordsOfOneFiring() {
        history_.eras[0].push_back(passed(4, 4, "skipped"));
        QCOMPARE(verdict(), "two records");
    }

    void noticesAMissedFiringThatRan() {
        history_.eras[0][1].outcome = "missed";
        QCOMPARE(verdict(), "false record");
    }

    void noticesASuccessThatDidNotEnd() {
        history_.starts[1].exitCode.reset();
        QCOMPARE(verdict(), "false record");
    }

    void noStepDenialOrFullRedisExcusesARepeat() {
        history_.starts.push_back(startAt(2, 4));
        life().to = second(2.5);
        add(step(2.6, 100ms));
        add(step(2.7, -100ms));
        add({"refusing", "ZADD", {}, second(1), second(4)});
        add({"impaired", {}, "redis", second(1), second(4)});
        QCOMPARE(excuse(), "twice");
    }

    void aFailoverExcusesNoRepeatOfAReplicatedClaim() {
        history_.starts.push_back(startAt(2, 4));
        life().to = second(2.5);
        Event& failover = add(loss(3));
        QCOMPARE(excuse(), "twice/only_witness_gone");
        failover.detail = detail::claimsKept;
        QCOMPARE(excuse(), "twice");
    }

    void onlyTheLastReleaseMayRerunALostRunTwiceAfterARollback() {
        job().rerunsLost = true;
        life().to = second(2.2);
        add({"life", "b0", "b", second(-9), second(99)});
        for (const double at : {2.5, 4.0}) {
            Start& rerun = history_.starts.emplace_back(startAt(2, at));
            rerun.attempt = 2;
            rerun.life = "b0";
        }
        history_.eras[0].push_back(passed(2, 2, "lost"));
        history_.eras[0].back().attempt = 2;
        add(loss(3)).since = second(2.1);
        QCOMPARE(excuse(), "twice");
        history_.events[2].detail = detail::lastRelease;
        QCOMPARE(excuse(), "twice/rerun_beside_last_release");
        life().to = second(99);
        QCOMPARE(excuse(), "twice");
    }

    void aQueuedRunThatANodeKnewMustSurvive() {
        loseAQueuedRun();
        add({"life", "b0", "b", second(-9), second(1)}).detail = detail::lastRelease;
        add({.type = "restart", .from = second(8), .to = second(9)});
        QCOMPARE(excuse(), "unaccounted");
    }

    void aQueuedRunMayVanishIfNobodyKnewIt() {
        loseAQueuedRun();
        const History known = history_;
        const std::vector<std::function<void()>> causes{
            [this] { history_.eras[0].back().id = QString::number(epochMs(second(18)) * 1000); },
            [this] { add({"impaired", {}, "a", second(18), second(19)}); },
            [this] { add({"impaired", {}, "a", second(21), second(22)}); },
            [this] { life().detail = detail::embedded; },
            [this] { add(loss(29)); },
            [this] { add({.type = "restart", .from = second(11), .to = second(12)}); },
            [this] { add({"life", "b0", "b", second(-9), second(99)}).detail = detail::lastRelease; }};
        for (const auto& cause : causes) {
            history_ = known;
            cause();
            QCOMPARE(excuse(), "unaccounted/queued_known_to_nobody");
        }
    }

    void aRunningRunLosesItsRecordOnlyIfItsNodeCouldNotReport() {
        history_.eras[0][1].outcome = "running";
        history_.eras.emplace_back();
        Event& failover = add(loss(2.5));
        QCOMPARE(excuse(), "unaccounted");
        life().to = second(3);
        QCOMPARE(excuse(), "unaccounted/open_at_loss");
        failover.detail = detail::claimsKept;
        QCOMPARE(excuse(), "unaccounted");
    }

    void aGapNeedsAWipeThatNoNodeWithTheJobOutlived() {
        history_.eras[0][2] = passed(3, 3, "missed");
        add(loss(3.5));
        add({.type = "recover", .from = second(3.6)});
        QCOMPARE(excuse(), "unaccounted");
        job().action = Action::Callback;
        QCOMPARE(excuse(), "unaccounted/cursor_known_to_nobody");
    }

    void theLastReleaseExcusesAGapOnlyInAnOverdueJobThatItHadJustReloaded() {
        history_.eras[0][2] = passed(3, 3, "missed");
        job().isReworded = true;
        add({.type = "life", .kind = "b0", .subject = "b", .from = second(-9), .to = second(99)}).detail =
            detail::lastRelease;
        add({"fault", "reload", "b", second(4), second(4)});
        add(loss(4.4)).since = second(1);
        QCOMPARE(excuse(), "unaccounted/reload_beside_last_release");

        const History excused = history_;
        const auto event = [this](size_t index) -> Event& { return history_.events[index]; };
        const std::vector<std::function<void()>> differences{
            [&] { job().isReworded = false; },
            [&] { event(2).detail.clear(); },
            [&] { event(2).to = second(4.2); },
            [&] { event(3).subject = "a"; },
            [&] { event(3).kind = "redefine"; },
            [&] { event(3).from = event(3).to = second(-5); },
            [&] { event(4).cursor = second(5); },
            [&] { event(3).from = event(3).to = event(4).from = event(4).to = second(3.5); }};
        for (const auto& difference : differences) {
            history_ = excused;
            difference();
            QCOMPARE(excuse(), "unaccounted");
        }
    }

    void aStepForwardExcusesOverlapOnlyIfItCouldEndTheLease() {
        job().lease = 2s;
        letRunsMeet();
        history_.events[0].to = second(3.4);
        add(step(1.5, 500ms));
        QCOMPARE(excuse(), "overlap");
        history_.events.back().amount = 1100ms;
        QCOMPARE(excuse(), "overlap/clock_ended_lease");
        history_.events.back().from = second(2.1);
        QCOMPARE(excuse(), "overlap");
        history_.events.back() = step(1.5, 500ms);
        add({"impaired", {}, "a", second(1), second(2)});
        QCOMPARE(excuse(), "overlap/clock_ended_lease");
    }

    void aStepBackExcusesNoOverlap() {
        letRunsMeet();
        history_.starts[1].at = second(8);
        add(step(1.5, -6s));
        QCOMPARE(excuse(), "overlap");
    }

    void earlinessGoesByRedissClock() {
        history_.starts[1].at = second(1.7);
        add(step(1.5, 300ms));
        QCOMPARE(excuse(), "ok");
        history_.starts[1].at = second(2.1);
        history_.events.back().amount = -300ms;
        QCOMPARE(excuse(), "early");
    }

    void firingsThatAStepJumpsOverAreOwedToo() {
        add(step(4.2, 1s));
        QCOMPARE(excuse(), "unaccounted");
    }

    void aPauseGoesByRedissClock() {
        history_.starts[1].at = second(7);
        add(step(1.5, -5s));
        add({"pause", {}, "job", second(1.8), second(3), second(1.8)});
        QCOMPARE(excuse(), "ok");
        history_.events.back().to = second(8);
        QCOMPARE(excuse(), "pause");
    }

    void onlyAFrozenNodeLetsARequestOrCallbackOutlastItsLease() {
        job().lease = 1s;
        job().action = Action::Request;
        letRunsMeet();
        Event& impaired = add({"impaired", {}, "a", second(1), second(3)});
        QCOMPARE(excuse(), "overlap");
        impaired.detail = detail::frozen;
        QCOMPARE(excuse(), "overlap/frozen_and_unkillable");
        job().lease = 2s;
        QCOMPARE(excuse(), "overlap");
        job().lease = 1s;
        job().action = Action::Command;
        QCOMPARE(excuse(), "overlap");
    }

    void partsMayMeetOnlyWithinOneLayout() {
        letPartsMeet("2 shards", "2 shards");
        QCOMPARE(excuse(), "ok");
        history_.starts[1].layout = "3 shards";
        QCOMPARE(excuse(), "overlap");
        history_.starts[0].mayOverlap = true;
        QCOMPARE(excuse(), "overlap");
        history_.starts[1].mayOverlap = true;
        QCOMPARE(excuse(), "ok");
    }

    void theLastReleaseExcusesOnlyChangedParts() {
        letPartsMeet("2 shards", "3 shards");
        Event& old = add({"life", "b0", "b", second(-20), second(-9)});
        old.detail = detail::lastRelease;
        QCOMPARE(excuse(), "overlap");
        old.to = second(9);
        QCOMPARE(excuse(), "overlap/parts_changed_beside_last_release");
        history_.starts[1].layout = "2 shards";
        history_.starts[1].part = history_.eras[0][1].part = "0";
        QCOMPARE(excuse(), "overlap");
    }

    void noticesAFiringThatRanInTwoLayouts() {
        letPartsMeet("2 shards", "3 shards");
        history_.starts[1].met.clear();
        history_.starts[1].scheduledAt = history_.eras[0][1].first = history_.eras[0][1].last = second(1);
        history_.eras[0].push_back(passed(2, 2, "skipped"));
        QCOMPARE(excuse(), "twice");
    }

    void noRetryFollowsALateRecord() {
        job().failures = 1;
        history_.starts[1].exitCode = 1;
        history_.eras[0][1].outcome = "failed";
        QCOMPARE(excuse(), "unaccounted");
        history_.eras[0][1].isLate = true;
        QCOMPARE(excuse(), "ok");
        history_.eras[0].push_back(passed(2, 2, "missed"));
        history_.eras[0].back().attempt = 2;
        QCOMPARE(excuse(), "late");
    }

    void aRunFailsUnstartedOnlyIfRedisRefusedItsLock() {
        history_.starts.pop_back();
        Record& record = history_.eras[0][1];
        record.outcome = "failed";
        record.reason = "cannot take the lock ab";
        record.finishedAt = second(2);
        QCOMPARE(excuse(), "false record");
        add({"refusing", {}, {}, second(1), second(3)});
        QCOMPARE(excuse(), "ok");
    }

    void aDenialMustBeNamedAndMakeANodeUnready() {
        Event& denial = add({.type = "denial", .subject = "SET"});
        history_.logs["a0"] = QStringList{"lib/queue.lua:12: no permission for HSET"};
        QCOMPARE(excuse(), "silent");
        history_.logs["a0"].append("lib/queue.lua:12: no permission for SET");
        QCOMPARE(excuse(), "ok");
        denial.detail = detail::allReady;
        QCOMPARE(excuse(), "silent");
    }

    void noticesAFailedScriptAndOddData() {
        history_.logs["a0"] = QStringList{"lib/queue.lua:12: attempt to index a nil value"};
        QCOMPARE(excuse(), "problem");
        history_.logs["a0"] = QStringList{"unexpected data is stored under its keys: no permission"};
        QCOMPARE(excuse(), "problem");
    }
};

SOLOCRON_TEST(CheckerTest)

} // namespace solocron::faults

#include "checker_test.moc"
