#include "core/job/helpers.h"
#include "core/schedule/refusal.h"
#include "job/public_json.h"
#include "support/main/suite.h"

namespace solocron::test {

/// `group`, `shift` and `@delay` in job files.
class GroupAndShiftTest : public QObject {
    Q_OBJECT

    static QString warningsOfPair(const QString& first, const QString& second) {
        const QString head = "defaults = { command = 'true', zone = 'UTC' }\n[jobs.a]\n";
        return parseJobs(head + first + "\n[jobs.b]\n" + second, "f.toml").warnings.join('|');
    }

private Q_SLOTS:
    void aGroupIsReadAndStored() {
        QCOMPARE(commandJobWith("group.name = 'db'").group->limit, 1);
        const Job job = commandJobWith("group = { name = 'db', limit = 3 }");
        const GroupSpec stored = jobFromPublicJson("a", job.publicJson).group.value();
        QVERIFY(stored.name == "db" && stored.limit == 3 && !job.isPlain);
        QVERIFY(!commandJobWith("schedule = '@delay 1m'").isPlain);
    }

    void badValuesAreRefusedByLine() {
        REFUSED(commandJobWith("group = 'db'"), "a.toml:2: job \"a\": group must be a table, such as");
        REFUSED(commandJobWith("group.limit = 2"), "group needs a name");
        REFUSED(commandJobWith("group.name = 'a b'"), "group.name must be 1 to 100 letters");
        REFUSED(commandJobWith("group = { name = 'db', limit = 0 }"), "group.limit");
        REFUSED(commandJobWith("group = { name = 'db', limit = 1001 }"), "1000");
        REFUSED(commandJobWith("schedule = '@delay 99ms'"), "@delay needs at least 100ms");
        REFUSED(commandJobWith("schedule = '@delay'"), "a.toml:2");
        REFUSED(commandJobWith("schedule = '@daily'\nshift = 'after'"),
                "a.toml:3: job \"a\": shift applies only to a job with exclude");
        REFUSED(commandJobWith("schedule = '@daily'\nexclude = '2027-01-01'\nshift = 'back'"), "a.toml:4");
        REFUSED(commandJobWith("schedule = '@every 1h'\nexclude = '2027-01-01'\nshift = 'after'"),
                "a.toml:4: job \"a\": shift: @every and @delay have no time of day");
    }

    void aDefaultShiftAppliesWhereItCan() {
        const JobSet set =
            parseJobs("defaults = { command = 'true', exclude = '2027-01-01', shift = 'After' }\n"
                      "jobs.a.schedule = '@yearly'\njobs.b.schedule = '@delay 1m'\njobs.c = {}",
                      "f.toml");
        QVERIFY(set.jobs.at(0)->schedule.describe().endsWith("nearest later one"));
        QCOMPARE(set.jobs.at(1)->schedule.describe(), "1 minute after the last run ended, except 2027-01-01");
    }

    void limitsThatDisagreeAreWarnedOf() {
        QCOMPARE(warningsOfPair("group = { name = 'db', limit = 3 }", "group = { name = 'db', limit = 2 }"),
                 "f.toml:2: job \"a\": it gives the group \"db\" a limit of 3, but \"b\" gives it 2; the "
                 "smallest counts");
        QCOMPARE(warningsOfPair("group = { name = 'db', limit = 1 }", "group.name = 'db'"), "");
        QCOMPARE(warningsOfPair("group = { name = 'db', limit = 3 }", "group.name = 'other'"), "");
    }

    void oneScheduleWithOneLockIsWarnedOf() {
        const QString hourly = "schedule = '@hourly'\nlock.key = 'k'\n";
        const QString warning = warningsOfPair(hourly, "schedule = '0 * * * *'\nlock.key = 'k'");
        QVERIFY2(warning.contains("job \"b\": it has the schedule and the lock \"k\" of \"a\"") &&
                     warning.contains("group ="),
                 qPrintable(warning));
        QCOMPARE(warningsOfPair(hourly, "schedule = '30 * * * *'\nlock.key = 'k'"), "");
        QCOMPARE(warningsOfPair(hourly, "schedule = '@hourly'\nlock.key = 'other'"), "");
        QCOMPARE(warningsOfPair(hourly + "lock.db = 1", hourly + "lock.db = 2"), "");
        QCOMPARE(warningsOfPair(hourly + "group.name = 'g'", hourly + "group.name = 'g'"), "");
    }

    void aMonthThatLosesItsFiringIsWarnedOf() {
        const QString monthly = "schedule = '0 0 18 L * ?'\nexclude = '* * * * SAT,SUN'\n";
        QVERIFY(warningsOfPair(monthly, "").contains("has no firing, since its day is excluded; shift ="));
        QCOMPARE(warningsOfPair(monthly + "shift = 'before'", monthly + "shift = 'none'"), "");
        QCOMPARE(warningsOfPair("schedule = '@daily'\nexclude = '* * * * SAT,SUN'",
                                "schedule = '@monthly'\nexclude = '* * * AUG *'"),
                 "");
    }
};

SOLOCRON_TEST(GroupAndShiftTest)

} // namespace solocron::test

#include "group_and_shift_test.moc"
