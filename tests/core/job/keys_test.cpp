#include "core/job/helpers.h"
#include "core/schedule/helpers.h"
#include "core/schedule/refusal.h"
#include "support/main/suite.h"

#include <QDir>

namespace solocron::test {

class KeysTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aCommandWithEverything() {
        const CommandSpec command =
            *jobWith("command = 'echo $A'\nshell = '/bin/bash'\nstdin = 'in'\nuser = 'app'\n"
                     "env = { A = 'x', PORT = 80 }\nenv_file = 'a.env'\ndir = '/srv'")
                 .command;
        QCOMPARE(command.arguments, QStringList({"/bin/bash", "-c", "echo $A"}));
        QCOMPARE(command.input, "in");
        QCOMPARE(command.user, "app");
        QCOMPARE(command.env, TextMap({{"A", "x"}, {"PORT", "80"}}));
        QCOMPARE(command.envFile, "/jobs/a.env");
        QCOMPARE(command.dir, "/srv");
        QCOMPARE(jobWith("command = ['sleep', 5, '']").command->arguments, QStringList({"sleep", "5", ""}));
    }

    void aTildeIsTheUsersHome() {
        QCOMPARE(commandJobWith("dir = '~'").command->dir, QDir::homePath());
        QCOMPARE(commandJobWith("dir = '~/x'\nuser = 'root'").command->dir, "/root/x");
        QCOMPARE(commandJobWith("dir = '~'\nuser = 'no-such-user'").command->dir, "/");
    }

    void aRequestWithEverything() {
        const HttpSpec http =
            *jobWith("http = { url = '${BASE}/x', method = 'put', headers = { X-Key = '${K}' }, "
                     "body = '{}', expect = [200, 404] }")
                 .http;
        QCOMPARE(http.url, "${BASE}/x");
        QCOMPARE(http.method, "PUT");
        QCOMPARE(http.headers, TextMap({{"X-Key", "${K}"}}));
        QCOMPARE(http.body, "{}");
        QCOMPARE(http.expect, QList({200, 404}));
        QVERIFY(!http.proxy && http.redirects == 0);
        const Job routed = jobWith("http = { url = '${U}', proxy = 'socks5://p', redirects = 3 }\n"
                                   "notify = { url = '${U}', proxy = '${P}' }");
        QVERIFY(routed.http->proxy == "socks5://p" && routed.http->redirects == 3 &&
                routed.notify.at(0).proxy == "${P}");
        QVERIFY(
            !jobWith("http = { url = '${U}', proxy = false }\n[defaults]\nhttp.proxy = '${P}'").http->proxy);
        QCOMPARE(jobWith("http = { url = 'https://example.com', body = 'x' }").http->method, "POST");
    }

    void policies() {
        const Job job = commandJobWith(
            "timeout = '1H'\nkill_after = 3\nlease = '9 s'\non_lease_lost = 'continue'\n"
            "shards = 4\nlabels = { role = 'db' }\noverlap = 'Replace'\ncatch_up = 'all'\n"
            "schedule = '@daily'\nmax_late = 1.5\nretries = 2\nretry_delay = '1m'\nrerun_lost = true");
        QVERIFY(job.timeout == 1h && job.killAfter == 3s && job.lease == 9s && job.maxLate == 1500ms);
        QVERIFY(job.onLeaseLost == OnLeaseLost::Continue && job.overlap == Overlap::Replace);
        QVERIFY(job.shards == 4 && job.catchUp == CatchUp::All && job.labels["role"] == "db");
        QVERIFY(job.retries == 2 && job.retryDelay == 1min && job.rerunLost);
    }

    void reporting() {
        const Job job =
            commandJobWith("notify = { url = 'https://example.com', on = 'lost' }\nping = '${PING}'\n"
                           "overdue_after = '2d'\noutput = '1MiB'\nkeep_runs = 7\ndescription = 'd'\n"
                           "tags = ['x']\nafter = 'b'\nsame_node = true");
        QVERIFY(job.notify.at(0).on == QStringList{"lost"} && job.ping == "${PING}" &&
                job.overdueAfter == 48h);
        QVERIFY(job.outputLimit == 1 << 20 && job.keepRuns == 7 && job.after == QStringList{"b"} &&
                job.sameNode);
        QVERIFY(job.description == "d" && job.tags == QStringList{"x"});
        QCOMPARE(commandJobWith("notify.url = 'https://example.com'").notify.at(0).on.size(), 8);
        QCOMPARE(commandJobWith("output = 'none'").outputLimit, 0);
    }

    void aLockDefaultsToTheNameAndTheLease() {
        const LockSpec lock = *commandJobWith("lease = '30s'\nlock = {}").lock;
        QVERIFY(lock.key == "a" && lock.value == "1" && !lock.db && lock.ttl == 30s && lock.hold == 0s);
    }

    void theScheduleHasItsZoneExclusionsAndSpread() {
        const Job job =
            commandJobWith("schedule = '0 0 9 ? * 2'\ndialect = 'quartz'\nzone = 'europe/berlin'\n"
                           "exclude = [2027-01-04, '* * 11 * *']\nspread = '10m'");
        // SHA-256 of "a" starts with ca978112ca1bbdca, which is 162,250 modulo 600,000.
        QCOMPARE(firings(job.schedule, "2027-01-01T00:00:00Z"), "2027-01-18T08:02:42Z");
    }

    void badKeysAreRefusedWithTheirLine_data() {
        QTest::addColumn<QString>("message");
        const QList<std::pair<const char*, QString>> rows{
            {"shedule = '@daily'", R"(unknown key "shedule"; the nearest known key is "schedule")"},
            {"timezone = 'UTC'", R"(the nearest known key is "zone")"},
            {"lock = { tll = 1 }", R"(unknown key "lock.tll"; the nearest known key is "ttl")"},
            {"schedule = '61 * * * *'", "schedule: in the minute field"},
            {"schedule = ''", "schedule must not be empty"},
            {"zone = 'Europe/Nowhere'", "unknown zone"},
            {"exclude = 'xmas'\nschedule = '@daily'", "exclude: \"xmas\" is not a date"},
            {"timeout = 0", "timeout must be more than 0"},
            {"timeout = -5", "not a duration"},
            {"timeout = nan", "timeout"},
            {"lease = '999ms'", "lease must be at least 1s"},
            {"lock = { ttl = 0 }", "lock.ttl must be at least 1s"},
            {"lock = 'key'", "lock must be a table"},
            {"lock = { key = 'solocron:{default}:x' }", "must not start with"},
            {"shards = 257", "from 1 to 256"},
            {"shards = 1.5", "whole number"},
            {"retries = 101", "from 0 to 100"},
            {"keep_runs = 0", "from 1 to 10000"},
            {"output = '17MiB'", "at most 16MiB"},
            {"memory_limit = 512", "at least 1MiB"},
            {"memory_limit = 'lots'", "is not a size"},
            {"overlap = 'wait'", "skip, queue, replace or allow"},
            {"rerun_lost = 'yes'", "true or false"},
            {"env = { V = 1.10 }", "env.V must be text in quotes"},
            {"env = { 'A=B' = 'x' }", "holds ="},
            {"ping = 'example.com/secret'", "starts with http"},
            {"notify = { on = ['failed'] }", "notify needs a url"},
            {"notify = { url = '${U}', on = ['broken'] }", "notify.on must be failed"},
            {"notify = { url = '${U}', proxy = 'proxy:3128' }", "notify.proxy must be a valid URL"},
            {"http = { url = '${U}', proxy = 'ftp://proxy' }", "http.proxy must be a valid URL"},
            {"http = { url = '${U}', proxy = '' }", "http.proxy must not be empty"},
            {"http = { url = '${U}', redirects = 21 }", "from 0 to 20"},
            {"http = { url = '${U}' }", "command and http cannot go together"},
            {"lock = {}\nshards = 2", "lock cannot go with shards"},
            {"lock = {}\nrun_on = 'all'", "lock cannot go with run_on"},
            {"lock = {}\noverlap = 'allow'", "lock cannot go with overlap"},
            {"shards = 2\nrun_on = 'all'", "shards cannot go with run_on"},
            {"same_node = true", "only to a job with after"},
            {"same_node = true\nafter = 'b'\nshards = 2", "same_node cannot go with shards"},
            {"spread = '1m'", "only to a job with a schedule"},
            {"catch_up = 'all'", "only to a job with a schedule"},
            {"max_late = '1m'", "only to a job with a schedule, after or"},
            {"retry_delay = '1m'", "only to a job with retries"},
            {"after = 'a b'", "cannot be a job's name"}};
        for (const auto& [keys, message] : rows) {
            QTest::newRow(keys) << message;
        }
    }

    void badKeysAreRefusedWithTheirLine() {
        QFETCH(QString, message);
        REFUSED(commandJobWith(QTest::currentDataTag()), message);
        REFUSED(commandJobWith(QTest::currentDataTag()), "/jobs/a.toml:2: job \"a\": ");
    }

    void sameNodeIsCheckedAgainstTheLeader() {
        const QString jobs = "defaults = { command = 'true', retry_delay = 1, catch_up = 'all' }\n"
                             "jobs.b = { after = 'a', same_node = true, max_late = 9, labels.role = 'db' }\n"
                             "jobs.a.%1";
        const auto warnings = [&](const char* key) { return parseJobs(jobs.arg(key), "a.toml").warnings; };
        QCOMPARE(warnings("labels.site = 'x'"), QStringList());
        REFUSED(warnings("labels.role = 'web'"), "a.toml:2: job \"b\": same_node cannot work");
        QVERIFY(warnings("shards = 2").value(0).contains("several nodes"));
        QVERIFY(warnings("run_on = 'all'").value(0).contains("several nodes"));
    }

    void aDoubtfulHoldIsWarnedOf() {
        const QString job = "[jobs.a]\ncommand = 'true'\nschedule = '@every 1m'\n";
        const auto warnings = [&](const char* keys) { return parseJobs(job + keys, "a.toml").warnings; };
        QCOMPARE(warnings("lock.hold = '30s'"), QStringList());
        QVERIFY(warnings("lock.hold = '2m'").value(0).contains("some will be skipped"));
        QVERIFY(warnings("lock.hold = '30s'\nmax_late = '1m'").value(0).contains("max_late is longer"));
    }

    void badWorkIsRefused() {
        REFUSED(jobWith("schedule = '@daily'"), "a.toml:1: job \"a\": it has nothing to run");
        REFUSED(jobWith("command = []"), "must start with the program");
        REFUSED(jobWith("command = \"a\\u0000b\""), "null character");
        REFUSED(jobWith("command = ['x']\nshell = 'bash'"), "an array is run directly");
        REFUSED(jobWith("http = { url = '${U}' }\ndir = '/'"), "dir applies only to a job with a command");
        REFUSED(jobWith("http = { method = 'GET' }"), "http needs a url");
        REFUSED(jobWith("http = { url = '${U}', method = 'GET', body = 'x' }"), "cannot have a body");
        REFUSED(jobWith("http = { url = '${U}', headers = { A = \"x\\r\\nB: y\" } }"), "on one line");
    }

    void aCallbackTakesAnyKeyButThoseOfWork() {
        const JobPtr job = callbackJob("tick", "0/10 * * * * ?", "timeout = '5s'\nlock = { db = 2 }");
        QVERIFY(!job->command && !job->http && job->timeout == 5s && job->lock->key == "tick");
        QCOMPARE(firings(job->schedule, "2027-01-01T00:00:00Z"), "2027-01-01T00:00:10Z");
        QCOMPARE(firings(callbackJob("tick", "")->schedule, "2027-01-01T00:00:00Z"), "never");
        REFUSED(callbackJob("tick", "", "command = 'x'"), "cannot also have command or http");
        REFUSED(callbackJob("tick", "@daily", "schedule = '@hourly'"), "twice");
        REFUSED(callbackJob("tick", "", "timeout = 5s"), "job \"tick\": options:1:");
        REFUSED(callbackJob("", ""), "cannot be a job's name");
    }
};

SOLOCRON_TEST(KeysTest)

} // namespace solocron::test

#include "keys_test.moc"
