#include "support/main/suite.h"
#include "ui/models/text/words.h"
#include "ui/session/saved_connection.h"

namespace solocron::ui {

class WordsTest : public QObject {
    Q_OBJECT

    static constexpr Instant noon = fromEpochMs(1'800'014'400'000);

private Q_SLOTS:
    void lengthsHaveTwoUnitsAtMost() {
        QCOMPARE(lengthText(40ms), "40 ms");
        QCOMPARE(lengthText(2540ms), "2.5 s");
        QCOMPARE(lengthText(3min + 10s), "3 min 10 s");
        QCOMPARE(lengthText(52h + 5min), "2 d 4 h");
        QCOMPARE(relativeText(noon + 1ms, noon), "in 1 s");
        QCOMPARE(relativeText(noon - 150s, noon), "2 min ago");
    }

    void aSentencesTimesAreShownAsOthersAre() {
        showTimesInUtc(true);
        QCOMPARE(withShownTimes("It ran at 2027-01-15T09:00:00.004Z, not 2027-01-14T02:30:00Z.", noon),
                 "It ran at 09:00:00, not 14 Jan 02:30:00.");
    }

    void aTooltipIsNeverMarkup() { QVERIFY(plainTip("<img src=x>").contains("&lt;img src=x&gt;")); }

    void aPasswordLeavesItsUrl_data() {
        QTest::addColumn<QString>("url");
        QTest::addColumn<QString>("rest");
        QTest::addColumn<QString>("password");
        QTest::newRow("none") << "redis://host:6379/2" << "redis://host:6379/2" << "";
        QTest::newRow("user only") << "redis://ann@host:6379" << "redis://ann@host:6379" << "";
        QTest::newRow("no user") << "redis://:pw@host" << "redis://host" << "pw";
        QTest::newRow("encoded") << "rediss://ann:k%40y%2F%23%2541+z@host" << "rediss://ann@host"
                                 << "k@y/#%41+z";
        QTest::newRow("sentinel") << "redis+sentinel://a:pw@s1:1,s2:2/m" << "redis+sentinel://a@s1:1,s2:2/m"
                                  << "pw";
        QTest::newRow("socket path") << "unix:///run/a:b@c.sock" << "unix:///run/a:b@c.sock" << "";
    }

    void aPasswordLeavesItsUrl() {
        QFETCH(QString, url);
        QTEST(takePassword(url), "password");
        QTEST(url, "rest");
    }
};

SOLOCRON_TEST(WordsTest)

} // namespace solocron::ui

#include "words_test.moc"
