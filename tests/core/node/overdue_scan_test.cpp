#include "job/files/job_file.h"
#include "node/dispatch/overdue_scan.h"
#include "support/main/suite.h"

namespace solocron::test {

class OverdueScanTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// A cursor that is put back too far on passes over firings with no record.
    void afterALossItVouchesOnlyForDefinitionsThatItHasComeBy() {
        const Instant stuck = fromEpochMs(1'800'000'000'000);
        const Instant now = stuck + 1min;
        const JobPtr timely = callbackJob("timely", "@every 10s", "");
        node::JobBook book;
        node::OverdueScan scan(book);
        book.replace({timely, callbackJob("changed", "@every 10s", "")}, {}, {});
        scan.place();
        scan.observe({.overdue = {{"changed", stuck}}, .overdueUntil = now});

        book.replace({timely, callbackJob("changed", "@every 10s", "retries = 1")}, {}, {});
        for (const node::EntryPtr& entry : book.entries()) {
            entry->offerAnswered({true, "1", stuck}, now);
        }
        scan.redisForgot();
        QCOMPARE(book.find("timely")->beginOffer(true).cursor.value(), now + 10s);
        QCOMPARE(book.find("changed")->beginOffer(true).cursor.value(), stuck);
    }
};

SOLOCRON_TEST(OverdueScanTest)

} // namespace solocron::test

#include "overdue_scan_test.moc"
