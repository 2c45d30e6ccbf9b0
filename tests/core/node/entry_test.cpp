#include "job/files/job_file.h"
#include "node/membership/job_book.h"
#include "support/main/suite.h"

namespace solocron::test {

class EntryTest : public QObject {
    Q_OBJECT

    static constexpr Instant due{1000min};

    /// One job that is in force, prefers this node and is next due at `due`.
    struct Book : node::JobBook {
        Book() {
            agenda().onEarlier = [] {};
            entry = load("schedule = '* * * * *'");
            entry->offerAnswered({.isInForce = true, .rank = "1", .cursor = due}, due);
            entry->setPreferred(true);
        }

        node::EntryPtr load(const QString& keys) {
            replace(parseJobs("[jobs.a]\ncommand = 'x'\n" + keys, "/jobs/a.toml").jobs, {}, {});
            return find("a");
        }

        bool isDueAt(Instant time) { return agenda().nextDue() == time; }
        bool isOffAgenda() { return !agenda().nextDue(); }

        node::EntryPtr entry;
    };

private Q_SLOTS:
    void theAgendaFollowsTheCursor() {
        Book book;
        QVERIFY(!book.agenda().takeDue(due - 1ms));
        QVERIFY(book.agenda().takeDue(due) == book.entry && book.isOffAgenda());
        book.entry->claimAnswered();
        QVERIFY(book.isDueAt(due));
        book.entry->cursorMoved(due + 1min, due);
        QVERIFY(book.isDueAt(due + 1min));
        book.entry->cursorUnreadable();
        QVERIFY(book.isOffAgenda());
    }

    void jobsDueTogetherGoOldestFirstAndThenByName() {
        Book book;
        book.load("schedule = '* * * * *'\n[jobs.z]\ncommand = 'x'\nschedule = '* * * * *'");
        // A changed definition keeps its turn.
        const QString keys = "]\ncommand = 'changed'\nschedule = '* * * * *'\n";
        book.load("schedule = '* * * * *'\n[jobs.z" + keys + "[jobs.c" + keys + "[jobs.b" + keys);
        for (const node::EntryPtr& entry : book.entries()) {
            entry->offerAnswered({.isInForce = true, .rank = "1", .cursor = due}, due);
            entry->setPreferred(true);
        }
        QString order;
        while (const node::EntryPtr entry = book.agenda().takeDue(due)) {
            order += entry->job()->name;
        }
        QCOMPARE(order, "azbc");
    }

    void anotherNodesJobIsClaimedOnlyWhileItIsOverdue() {
        Book book;
        book.entry->setPreferred(false);
        QVERIFY(book.isOffAgenda());
        book.entry->foundOverdue(due);
        QVERIFY(book.isDueAt(due));
        book.entry->cursorMoved(due + 1min, due + 1s);
        QVERIFY(book.isOffAgenda());
    }

    void aClaimWaitsUntilTheLastRunIsRecorded() {
        Book book;
        book.entry->runEnded(Instant());
        QVERIFY(!book.agenda().takeDue(due));
        book.entry->runRecorded();
        QVERIFY(book.agenda().takeDue(due));
    }

    void aJobThatIsBehindStaysOffTheAgendaUntilItsTurn() {
        Book book;
        book.entry->fellBehind();
        book.entry->foundOverdue(due + 1h);
        QVERIFY(book.isOffAgenda());
        QVERIFY(!book.entry->beginCatchUp(due));
        QVERIFY(book.isDueAt(due + 1h));
    }

    void aChangeDuringAnOfferMakesItStale() {
        Book book;
        QVERIFY(book.entry->doubtStanding() && book.isOffAgenda());
        book.entry->beginOffer(false);
        QVERIFY(!book.entry->isOfferStale());
        QVERIFY(!book.entry->doubtStanding() && book.entry->isOfferStale());
    }

    void theFurthestCursorIsPutBackWhileTheScheduleIsTheSame() {
        Book book;
        book.entry->cursorMoved(due - 1h, due);
        QVERIFY(!book.entry->beginOffer(false).cursor);
        QVERIFY(book.entry->beginOffer(true).cursor.value() == due);
        book.entry->redisForgot(due + 1s);
        QVERIFY(book.load("schedule = '* * * * *'\nretries = 1")->beginOffer(true).cursor.value() ==
                due + 1min);
        QVERIFY(!book.load("schedule = '0 * * * *'")->beginOffer(true).cursor);
    }

    void aDroppedDefinitionNeverComesBack() {
        Book book;
        book.replace({}, {}, {});
        book.entry->offerAnswered({.isInForce = true, .cursor = due}, due);
        QVERIFY(book.isOffAgenda());
    }
};

SOLOCRON_TEST(EntryTest)

} // namespace solocron::test

#include "entry_test.moc"
