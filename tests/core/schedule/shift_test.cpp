#include "core/schedule/helpers.h"
#include "support/main/suite.h"

namespace solocron::test {

class ShiftTest : public QObject {
    Q_OBJECT

    static inline const QStringList closed{"* * * * SAT,SUN", "2027-05-31"};

    static Schedule moved(const QString& expression, Shift shift, const QStringList& exclusions = closed) {
        return Schedule::parse(expression, {}, "America/New_York").excluding(exclusions).shifted(shift);
    }

private Q_SLOTS:
    void theLastAndFirstBusinessDays() {
        QCOMPARE(firings(moved("0 0 18 L * ?", Shift::Before), "2027-01-01T00:00:00Z", 5),
                 "2027-01-29T23:00:00Z 2027-02-26T23:00:00Z 2027-03-31T22:00:00Z 2027-04-30T22:00:00Z "
                 "2027-05-28T22:00:00Z");
        QCOMPARE(firings(moved("0 9 1 * *", Shift::After), "2027-04-02T00:00:00Z"), "2027-05-03T13:00:00Z");
    }

    void aFiringMayMoveIntoAnotherMonthOrYear() {
        QCOMPARE(firings(moved("0 9 1 1 *", Shift::Before), "2027-06-01T00:00:00Z"), "2027-12-31T14:00:00Z");
        QCOMPARE(firings(moved("0 9 30 5 *", Shift::After), "2027-01-01T00:00:00Z"), "2027-06-01T13:00:00Z");
    }

    void firingsThatMeetAreOne() {
        QCOMPARE(firings(moved("0 9 * * *", Shift::After), "2027-05-28T00:00:00Z", 3),
                 "2027-05-28T13:00:00Z 2027-06-01T13:00:00Z 2027-06-02T13:00:00Z");
    }

    void onlyAWhollyExcludedDayMovesItsFirings() {
        const QString after = "2027-01-01T00:00:00Z";
        QCOMPARE(firings(moved("0 2,9 * * SUN", Shift::Before, {"* 0-5 * * SUN"}), after),
                 "2027-01-03T14:00:00Z");
        QCOMPARE(firings(moved("0 9 * * SUN", Shift::Before, {"* 0-11 * * SUN", "* 12-23 * * SUN"}), after),
                 "2027-01-02T14:00:00Z");
    }

    void aFiringMovesAYearAtMost() {
        const QString once = "0 0 9 1 1 ? 2027";
        const QString after = "2026-01-01T00:00:00Z";
        QCOMPARE(firings(moved(once, Shift::After, {"2027-01-01..2028-01-01"}), after),
                 "2028-01-02T14:00:00Z");
        QCOMPARE(firings(moved(once, Shift::After, {"2027-01-01..2028-01-02"}), after), "never");
        QCOMPARE(moved("0 9 * * *", Shift::After, {"* * * * *"}).warnings(),
                 QStringList{"the schedule never fires"});
    }

    void shiftAndDelayArePutInWords() {
        QCOMPARE(moved("0 9 * * *", Shift::Before, {"2027-05-31"}).describe(),
                 "Every day at 09:00, except 2027-05-31; from an excluded day it moves to the nearest "
                 "earlier one");
        QCOMPARE(Schedule::parse("@DELAY  30s").describe(), "30 seconds after the last run ended");
        QCOMPARE(Schedule::parse("@delay 60m").describe(), "1 hour after the last run ended");
        QCOMPARE(Schedule::parse("@delay 250ms").delayedBy(2s).describe(),
                 "250ms after the last run ended, the first delayed by 2s");
    }
};

SOLOCRON_TEST(ShiftTest)

} // namespace solocron::test

#include "shift_test.moc"
