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
        history_.starts[1].overlapped = history_.starts[0].token;
        history_.events.push_back({"impaired", {}, "a", second(1), second(9)});
        QCOMPARE(verdict(), "overlap");
        history_.events.push_back(loss(1.5));
        QCOMPARE(verdict(), "overlap");
        history_.starts[1].at = second(7);
        QCOMPARE(verdict(), "ok");
        history_.events[2].subject = "b";
        QCOMPARE(verdict(), "overlap");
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
        history_.eras.emplace_back();
        QCOMPARE(verdict(), "ok");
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
};

SOLOCRON_TEST(CheckerTest)

} // namespace solocron::faults

#include "checker_test.moc"
