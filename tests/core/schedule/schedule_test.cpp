#include "core/schedule/helpers.h"
#include "core/schedule/refusal.h"
#include "schedule/zone.h"
#include "support/main/suite.h"

#include <QScopeGuard>

namespace solocron::test {

class ScheduleTest : public QObject {
    Q_OBJECT

    static QString from2027(const QString& expression, int count = 1, std::optional<Dialect> dialect = {}) {
        return firings(Schedule::parse(expression, dialect), "2027-01-01T00:00:00Z", count);
    }

    static qint64 countIn(const Schedule& schedule, const QString& from, const QString& until) {
        return schedule.between(parseInstant(from), parseInstant(until)).value_or(Stretch{}).count;
    }

private Q_SLOTS:
    void aDateThatDoesNotExistNeverFires() {
        QCOMPARE(from2027("0 4 31 11 *"), "never");
        QCOMPARE(Schedule::parse("0 4 31 11 *").warnings(), QStringList{"the schedule never fires"});
        QVERIFY(!Schedule::parse("0 4 31 11 *").previous(Instant::max()));
        QVERIFY(!Schedule().next({}));
    }

    void firingsCanLieDecadesApart() {
        QCOMPARE(firings(Schedule::parse("0 4 29 2 *"), "2096-03-01T00:00:00Z"), "2104-02-29T04:00:00Z");
        const Schedule rare = Schedule::parse("0 0 0 ? 2 MON#5");
        QCOMPARE(firings(rare, "2072-03-01T00:00:00Z"), "2112-02-29T00:00:00Z");
        QCOMPARE(rare.previous(parseInstant("2112-02-28T00:00:00Z")), parseInstant("2072-02-29T00:00:00Z"));
    }

    void aSkippedMidnightLosesNoLaterFiring() {
        QCOMPARE(firings(Schedule::parse("0 0 */2 * * *", {}, "Africa/Cairo"), "2027-04-29T20:00:00Z", 2),
                 "2027-04-29T23:00:00Z 2027-04-30T01:00:00Z");
    }

    void clockChangesAreKnownToTheEndOfTheCalendar() {
        const Schedule noon = Schedule::parse("0 12 1 1,7 *", {}, "Europe/Berlin");
        QCOMPARE(firings(noon, "2398-12-01T00:00:00Z", 3), "2399-01-01T11:00:00Z 2399-07-01T10:00:00Z");
    }

    void rangesWrapInEveryDialect() {
        QCOMPARE(from2027("0 22-2/2 * * *", 3),
                 "2027-01-01T02:00:00Z 2027-01-01T22:00:00Z 2027-01-02T00:00:00Z");
        for (const char* weekend :
             {"0 0 * * fri-MON", "0 0 * * 5-1", "0 0 0 * * FRI-MON", "0 0 0 ? * 6-2 *"}) {
            QCOMPARE(from2027(weekend, 4),
                     "2027-01-02T00:00:00Z 2027-01-03T00:00:00Z 2027-01-04T00:00:00Z 2027-01-08T00:00:00Z");
        }
        QCOMPARE(from2027("0 0 0 * * SUN-THU/2", 3),
                 "2027-01-03T00:00:00Z 2027-01-05T00:00:00Z 2027-01-07T00:00:00Z");
    }

    void theNearestWeekdayStaysInItsMonth() {
        QCOMPARE(from2027("0 0 0 1W 5 ?"), "2027-05-03T00:00:00Z");
        QCOMPARE(from2027("0 0 0 31W 1 *"), "2027-01-29T00:00:00Z");
        QCOMPARE(from2027("0 0 0 31W 4 ?"), "never");
    }

    void sixFieldsWithTwoReadingsAreRefused() {
        REFUSED(Schedule::parse("0 0 9 ? * 2"),
                "spring reads \"Every Tuesday at 09:00\" and quartz reads \"Every Monday at 09:00\"");
        QCOMPARE(from2027("0 0 9 ? * MON"), "2027-01-04T09:00:00Z");
        QCOMPARE(from2027("0 0 9 * * 2"), "2027-01-05T09:00:00Z");
        QCOMPARE(from2027("0 0 9 ? * 0"), "2027-01-03T09:00:00Z");
        QCOMPARE(from2027("0 0 9 ? * L"), "2027-01-02T09:00:00Z");
    }

    void eachDialectRefusesWhatItLacks() {
        REFUSED(Schedule::parse("0 0 L * *"), "need the spring or quartz dialect");
        REFUSED(Schedule::parse("0 0 ? * *"), "? belongs only");
        REFUSED(Schedule::parse("0 0 0 1 * MON", Dialect::Quartz), "? in exactly one");
        REFUSED(Schedule::parse("0 0 0 ? * ?", Dialect::Quartz), "? in exactly one");
        REFUSED(Schedule::parse("0 0 0 ? * 2#1,6#1", Dialect::Quartz), "in a list");
        REFUSED(Schedule::parse(QString("1,").repeated(600) + "1 * * * *"), "longer than 1000");
        REFUSED(parseDialect("cronie"), "unix, spring or quartz");
    }

    void aStepLargerThanItsFieldIsAWarning() {
        QVERIFY(Schedule::parse("*/90 * * * *")
                    .warnings()
                    .value(0)
                    .contains("90 is larger than the minute field"));
        QCOMPARE(Schedule::parse("*/60 * * * *").warnings(), QStringList());
    }

    void everyCountsFromTheEpoch() {
        QCOMPARE(from2027("@every 7m", 2), "2027-01-01T00:02:00Z 2027-01-01T00:09:00Z");
        QCOMPARE(from2027("@EVERY 250ms", 2), "2027-01-01T00:00:00.250Z 2027-01-01T00:00:00.500Z");
        REFUSED(Schedule::parse("@every 99ms"), "at least 100ms");
        REFUSED(Schedule::parse("@every"), "not a duration");
    }

    void atFiresOnce() {
        QCOMPARE(from2027("@at 2027-06-01T12:00:00+02:00", 3), "2027-06-01T10:00:00Z");
        QCOMPARE(from2027("@at 2027-01-01T00:00:00Z"), "never");
        REFUSED(Schedule::parse("@at 2027-06-01T12:00:00"), "offset");
        REFUSED(Schedule::parse("@at 2500-06-01T12:00:00Z"), "1970 to 2399");
    }

    void aZoneIsNeverSilentlyUtc() {
        for (const char* zone :
             {"Europe/Nowhere", "Europe", "", "localtime", "../zoneinfo/UTC", "zone.tab"}) {
            REFUSED(Schedule::parse("@daily", {}, zone), "unknown zone");
        }
        QCOMPARE(zoneNamed("europe/berlin"), "Europe/Berlin");
        QVERIFY(!loadZone(hostZoneName()).periods.empty());
    }

    void missingZoneDataIsNamed() {
        qputenv("TZDIR", "/nonexistent");
        const auto restore = qScopeGuard([] { qunsetenv("TZDIR"); });
        REFUSED(zoneNamed("Asia/Tokyo"), "install tzdata");
        QCOMPARE(zoneNamed("utc"), "UTC");
    }

    void longSpansAreCounted() {
        const Schedule everySecond = Schedule::parse("* * * * * *", {}, "Europe/Berlin");
        QCOMPARE(countIn(everySecond, "2000-01-01T00:00:00Z", "2099-12-31T23:59:59Z"), 36'525LL * 86'400);
        const Schedule nightly = Schedule::parse("30 2 * * *", {}, "Europe/Berlin");
        QCOMPARE(countIn(nightly, "2000-01-01T00:00:00Z", "2099-12-31T23:59:59Z"), 36'525);
        QCOMPARE(countIn(nightly, "2027-01-02T00:00:00Z", "2027-01-01T00:00:00Z"), 0);
    }

    void exclusionsAreLocalAndComeBeforeTheDelay() {
        const Schedule late =
            Schedule::parse("50 23 * * *", {}, "Asia/Tokyo")
                .delayedBy(20min)
                .excluding({"2027-01-02", "2027-01-04..2027-01-06", "2027-01-05", "* * * * THU"});
        QCOMPARE(firings(late, "2027-01-01T00:00:00Z", 3),
                 "2027-01-01T15:10:00Z 2027-01-03T15:10:00Z 2027-01-08T15:10:00Z");
    }

    void fiveFieldsExcludeWholeMinutes() {
        QCOMPARE(firings(Schedule::parse("@every 1100ms").excluding({"0-1 * * * *"}), "2027-01-01T00:00:00Z"),
                 "2027-01-01T00:02:00.800Z");
    }

    void anExclusionMayCoverEverything() {
        const QList<std::pair<QString, QString>> cases{{"* * * * * *", "* * * * *"},
                                                       {"@every 101ms", "* * * * *"},
                                                       {"@every 7m", "0 * * * * *"},
                                                       {"@hourly", "1970-01-01..2400-01-01"}};
        for (const auto& [expression, exclusion] : cases) {
            const Schedule schedule = Schedule::parse(expression, {}, "Europe/Berlin").excluding({exclusion});
            QCOMPARE(schedule.warnings(), QStringList{"the schedule never fires"});
        }
    }

    void badExclusionsAreRefused() {
        const Schedule daily = Schedule::parse("@daily");
        REFUSED(daily.excluding({"2027-02-30"}), "not a date");
        REFUSED(daily.excluding({"25.12.2027"}), "write it like 2027-12-25");
        REFUSED(daily.excluding({"2027-02-03..2027-02-01"}), "backwards");
        REFUSED(daily.excluding({"* 25 * * *"}), "hour field");
        REFUSED(daily.excluding({"@daily"}), "cannot be excluded");
        REFUSED(daily.excluding(QStringList(17, "* * 1 * *")), "16 cron expressions");
    }
};

SOLOCRON_TEST(ScheduleTest)

} // namespace solocron::test

#include "schedule_test.moc"
