#include "faults/tried.h"
#include "support/main/suite.h"

namespace solocron::faults {

class TrialTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void keepsItsPromisesThroughFaults() {
        const Findings findings = tried({.seed = 11, .length = 25s, .faults = 25});
        QCOMPARE(findings.violations.size(), 0);
        QVERIFY(findings.figures[""]["losses"] > 0);
        QVERIFY(findings.figures[""]["runs"] > 50);
        QVERIFY(findings.figures[""]["demands"] > 0);
        QVERIFY(findings.figures["group_runs_at_once"]["2"] > 0);
    }

    void keepsItsPromisesWhileCommandsAreDenied() {
        const Findings findings = tried(
            {.nodes = 3, .faults = 3, .only = {"denied_command"}, .deniable = {"ZADD", "XADD", "HSET"}});
        QCOMPARE(findings.violations.size(), 0);
    }

    void catchesAClaimThatLeavesTheCursor() {
        QVERIFY(tried({.nodes = 2,
                       .length = 1min,
                       .only = {"none"},
                       .sabotage = Sabotage::Claim,
                       .sought = "twice"})
                    .broke("twice"));
    }

    void catchesAGuardThatDoesNothing() {
        QVERIFY(tried({.length = 2min,
                       .only = {"long_freeze"},
                       .sabotage = Sabotage::Guard,
                       .sought = "overlap: stubborn"})
                    .broke("overlap"));
    }
};

SOLOCRON_TEST(TrialTest)

} // namespace solocron::faults

#include "trial_test.moc"
