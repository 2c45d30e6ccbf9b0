#include "schedule/schedule.h"
#include "support/main/suite.h"

namespace solocron::test {

class DescribeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void inWords_data() {
        QTest::addColumn<QString>("words");
        const QList<std::pair<const char*, QString>> rows{
            {"30 2 * * *", "Every day at 02:30"},
            {"15 0 8,20 * * *", "Every day at 08:00:15 and 20:00:15"},
            {"* * * * * *", "Every second"},
            {"0/10 * * * * ?", "Every 10 seconds"},
            {"15,45 * * * * ?", "At seconds 15 and 45 of every minute"},
            {"*/10 0-4 * * * *", "Every 10 seconds during minutes 0 to 4"},
            {"* * * * *", "Every minute"},
            {"30 * * * * *", "Every minute at second 30"},
            {"*/7 * * * *", "At minutes 0, 7, 14 and so on to 56 of every hour"},
            {"9,39 * * * *", "At minutes 9 and 39 of every hour"},
            {"*/15 9-17 * * 1-5", "Every 15 minutes from 09:00 to 17:45, on Monday to Friday"},
            {"@hourly", "Every hour"},
            {"17 */6 * * *", "Every 6 hours at minute 17"},
            {"30 7-23 * * *", "Every hour from 07:30 to 23:30"},
            {"0 1,3,4,5,9,12,20 * * *", "Every day at 01:00, 03:00, 04:00, 05:00, 09:00, 12:00 and 20:00"},
            {"0 9 * * mon-fri", "Every Monday to Friday at 09:00"},
            {"0 9 * * 6,0", "Every Saturday and Sunday at 09:00"},
            {"0 9 * * 0-4", "Every Sunday to Thursday at 09:00"},
            {"0 9 * 6-8 *", "Every day in June to August at 09:00"},
            {"@monthly", "On the 1st of every month at 00:00"},
            {"0 0 11,22,23 1,7 *", "On the 11th, 22nd and 23rd of January and July at 00:00"},
            {"0 0 13 * 5", "On the 13th of every month and on Friday at 00:00"},
            {"0 0 0 13 * 5", "On the 13th of every month if it falls on Friday at 00:00"},
            {"0 0 1-31 * 1", "Every day at 00:00"},
            {"0 0 0 L * ?", "On the last day of every month at 00:00"},
            {"0 0 0 L-2 * ?", "On the 3rd-last day of every month at 00:00"},
            {"0 0 0 15W,LW * *",
             "On the weekday nearest the 15th and the last weekday of every month at 00:00"},
            {"0 0 0 ? 11 THU#4 2027-2030", "On the fourth Thursday of November at 00:00, in 2027 to 2030"},
            {"0 0 0 ? * FRIL", "On the last Friday of every month at 00:00"},
            {"@every 90s", "Every 90 seconds"},
            {"@every 1h", "Every hour"},
            {"@every 250ms", "Every 250ms"},
            {"@at 2027-01-15T10:00:00+01:00", "Once, at 2027-01-15T09:00:00Z"}};
        for (const auto& [expression, words] : rows) {
            QTest::newRow(expression) << words;
        }
    }

    void inWords() { QTEST(Schedule::parse(QTest::currentDataTag()).describe(), "words"); }

    void exclusionsAndDelaysAreNamed() {
        QCOMPARE(
            Schedule::parse("@hourly").excluding({"2027-12-25", "* * * * SUN"}).delayedBy(90s).describe(),
            "Every hour, except 2027-12-25 and \"* * * * SUN\", delayed by 1m30s");
        QCOMPARE(Schedule().describe(), "When triggered");
    }
};

SOLOCRON_TEST(DescribeTest)

} // namespace solocron::test

#include "describe_test.moc"
