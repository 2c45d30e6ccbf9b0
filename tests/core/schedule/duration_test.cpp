#include "core/schedule/refusal.h"
#include "schedule/duration.h"
#include "support/main/suite.h"

namespace solocron::test {

class DurationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void durationsAsPeopleTypeThem() {
        const QList<std::pair<QString, Duration>> cases{
            {"500ms", 500ms}, {"9s", 9s},          {"9 s", 9s},     {"1H", 1h},
            {"1h30m", 90min}, {" 1h 30m ", 90min}, {"2d", 48h},     {"90", 90s},
            {"0", 0s},        {"1.5h", 90min},     {"0.25", 250ms}, {"1m5ms", 60'005ms}};
        for (const auto& [text, duration] : cases) {
            QCOMPARE(parseDuration(text), duration);
            QCOMPARE(parseDuration(formatDuration(duration)), duration);
        }
        QCOMPARE(formatDuration(26h + 1500ms), "1d2h1s500ms");
    }

    void badDurationsShowTheRightSpelling() {
        for (const char* text :
             {"", "s", "-1s", "1h30", "1m1m", "1s1h", "1w", "1e3", "1,5h", "1..5s", "5 minutes"}) {
            REFUSED(parseDuration(text), "write it like 500ms");
        }
        REFUSED(parseDuration("99999999999999999999999d"), "100 years");
    }

    void instantsNeedAnOffset() {
        QCOMPARE(epochMs(parseInstant("1970-01-01T01:00:01.5+01:00")), 1500);
        QCOMPARE(epochMs(parseInstant("1970-01-01 00:01z")), 60'000);
        for (const char* text : {"2027-01-15", "2027-01-15T09:00:00", "2027-02-30T09:00:00Z", "now"}) {
            REFUSED(parseInstant(text), "2027-01-15T09:00:00Z");
        }
    }

    void sizes() {
        QCOMPARE(parseSize("512"), 512);
        QCOMPARE(parseSize("64KiB"), 65'536);
        QCOMPARE(parseSize("1.5 mb"), 1'500'000);
        for (const char* text : {"", "64K", "-1", "1KiB2", "99999999999999999999GiB"}) {
            REFUSED(parseSize(text), "64KiB");
        }
    }
};

SOLOCRON_TEST(DurationTest)

} // namespace solocron::test

#include "duration_test.moc"
