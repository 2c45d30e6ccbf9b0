#include "core/job/helpers.h"
#include "core/schedule/helpers.h"
#include "core/schedule/refusal.h"
#include "job/files/job_writer.h"
#include "job/public_json.h"
#include "support/main/suite.h"

#include <QJsonArray>

namespace solocron::test {

class DefinitionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theDigestIsOfTheKeysAlone() {
        const Job job = jobWith("command = 'x'\ndir = 'w'\nlock = { db = 1, key = 'k' }");
        const JobSet other = parseJobs(
            "[defaults]\r\ndir = \"w\" # note\r\n[jobs.a]\r\nlock.key = 'k'\r\nlock.db = 1\r\ncommand = 'x'",
            "/b/c");
        QCOMPARE(other.jobs.at(0)->digest, job.digest);
        // Nodes of different versions compare digests. This is the start of SHA-256 over {"command":"x"}.
        QCOMPARE(jobWith("command = 'x'").digest, "cf35b664f0e85cbf");
    }

    void onlyTimingChangesTheScheduleDigest() {
        const Job plain = commandJobWith("schedule = '@daily'");
        const Job secret = commandJobWith("schedule = '@daily'\nenv.A = 'x'");
        QVERIFY(secret.digest != plain.digest && secret.scheduleDigest == plain.scheduleDigest);
        for (const QString key :
             {"zone = 'Asia/Tokyo'", "spread = 5", "exclude = 2027-01-01", "dialect = 'unix'"}) {
            QVERIFY(commandJobWith("schedule = '@daily'\n" + key).scheduleDigest != plain.scheduleDigest);
        }
    }

    void someValuesKeepAJobFromBeingPlain() {
        const auto jobOf = [](const QString& keys) {
            return *parseJobs("[jobs.a]\ncommand = 'x'\nschedule = '@daily'\n" + keys +
                                  "\n[jobs.b]\ncommand = 'x'",
                              "/a.toml")
                        .jobs.at(0);
        };
        for (const char* keys : {"", "shards = 1", "run_on = 'one'", "overlap = 'queue'",
                                 "overlap = 'replace'", "max_late = '60s'", "lock = {}", "lock.hold = '60s'",
                                 "retries = 3", "ping = 'http://a'", "notify.url = 'http://a'"}) {
            const Job job = jobOf(keys);
            QVERIFY2(job.isPlain && jobFromPublicJson("a", job.publicJson).isPlain, keys);
        }
        for (const char* keys :
             {"after = ['b']", "shards = 2", "run_on = 'all'", "overlap = 'allow'", "max_late = '59s'",
              "lock.hold = '59s'", "max_late = '59s'\nlock.hold = '1h'"}) {
            const Job job = jobOf(keys);
            QVERIFY2(!job.isPlain && !jobFromPublicJson("a", job.publicJson).isPlain, keys);
        }
    }

    void publicJsonHoldsNoSecrets() {
        QCOMPARE(commandJobWith("env.A = 'secret'\nstdin = 'secret'\nping = 'https://secret'\n"
                                "notify = { url = 'https://secret', on = ['lost'] }")
                     .publicJson,
                 R"({"command":"true","notify":{"on":["lost"]}})");
        QCOMPARE(
            jobWith("http = { url = 'https://secret', headers.A = 'secret', body = 'secret' }").publicJson,
            R"({"http":{"method":"POST"}})");
        QCOMPARE(jobWith("http = { url = '${U}', proxy = 'http://secret', redirects = 2 }\n"
                         "notify = { url = '${U}', proxy = 'http://secret' }")
                     .publicJson,
                 R"({"http":{"method":"GET","redirects":2},"notify":{}})");
    }

    void errorsHoldNoSecrets() {
        for (const char* keys : {"ping = 'ftp://secret'", "notify.proxy = 'me:secret@proxy'",
                                 "env = 'A=secret'", "env.A = ['secret']", "env.A = secret",
                                 "http.headers = { 'Bearer secret' = '' }", "stdin = 'secret"}) {
            const QString message = refusalOf([&] { commandJobWith(keys); });
            QVERIFY2(message.contains("a.toml:2") && !message.contains("secret"), qPrintable(message));
        }
    }

    void aClientSeesTheSameFiringsAndPolicies() {
        const Job job =
            jobWith("schedule = '0 9 * * *'\nzone = 'Asia/Tokyo'\nspread = '1h'\nexclude = [2027-01-02]\n"
                    "http.url = '${U}'\nnotify.url = '${U}'\nlock.db = 3\nlease = 9\nretries = 2");
        const Job seen = jobFromPublicJson("a", job.publicJson);
        QCOMPARE(firings(seen.schedule, "2027-01-01T00:00:00Z", 3),
                 firings(job.schedule, "2027-01-01T00:00:00Z", 3));
        QVERIFY(seen.http && seen.notify.size() == 1 && seen.retries == 2 && seen.lock->key == "a" &&
                seen.lock->ttl == 9s);
    }

    void aClientToleratesWhatALaterVersionStored() {
        const Job seen = jobFromPublicJson(
            "a", R"({"schedule":"@daily","new":1,"overlap":"new","lock":{"db":2,"new":1},"retries":3})");
        QVERIFY(seen.schedule.next({}) && seen.overlap == Overlap::Skip && seen.lock->db == 2 &&
                seen.retries == 3);
        for (const char* json :
             {"", "[1]", R"({"schedule":"@new"})", R"({"schedule":"@daily","zone":"Mars/Base"})"}) {
            QVERIFY(!jobFromPublicJson("a", json).schedule.next({}));
        }
    }

    void whatIsWrittenReadsBackTheSame() {
        for (const QString text : {"plain", R"(say "a\b")", "it's \"x\"\n\ttwo\r\n\x1b\x7f", "备份 𠀀 '''"}) {
            QJsonObject keys{{"command", QJsonArray{"echo", text}},
                             {"env", QJsonObject{{text, text}}},
                             {"lock", QJsonObject{}},
                             {"keep_runs", 10'000},
                             {"rerun_lost", true}};
            QJsonObject read;
            parseJobs(jobToToml("db.größe", keys), "f", [&](const QJsonObject& job) { read = job; });
            keys.insert("name", "db.größe");
            QCOMPARE(read, keys);
        }
        QCOMPARE(jobToToml("a", {{"command", "x"}, {"schedule", "@daily"}}),
                 "[jobs.a]\nschedule = \"@daily\"\ncommand = \"x\"\n");
    }
};

SOLOCRON_TEST(DefinitionTest)

} // namespace solocron::test

#include "definition_test.moc"
