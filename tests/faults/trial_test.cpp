#include "faults/harness/trial.h"
#include "support/main/suite.h"

#include <QTemporaryDir>

namespace solocron::faults {

class TrialTest : public QObject {
    Q_OBJECT

    static Findings tried(const Plan& plan) {
        QTemporaryDir folder;
        Findings findings = runTrial(plan, folder.path());
        if (plan.sabotage == Sabotage::None && !findings.violations.isEmpty()) {
            folder.setAutoRemove(false);
            qInfo().noquote() << findings.violations.mid(0, 20).join('\n') << "\nkept" << folder.path();
        }
        return findings;
    }

private Q_SLOTS:
    void keepsItsPromisesThroughFaults() {
        const Findings findings = tried({.seed = 11, .length = 20s, .faults = 25});
        QCOMPARE(findings.violations.size(), 0);
        QVERIFY(findings.figures[""]["losses"] > 0);
        QVERIFY(findings.figures[""]["runs"] > 50);
    }

    void catchesAClaimThatLeavesTheCursor() {
        QVERIFY(tried({.nodes = 2, .length = 1min, .only = {"none"}, .sabotage = Sabotage::Claim})
                    .broke("twice"));
    }

    void catchesAGuardThatDoesNothing() {
        QVERIFY(
            tried({.length = 2min, .only = {"long_freeze"}, .sabotage = Sabotage::Guard}).broke("overlap"));
    }
};

SOLOCRON_TEST(TrialTest)

} // namespace solocron::faults

#include "trial_test.moc"
