#include "app/cli/terminal.h"
#include "support/main/paths.h"

namespace solocron::test {

class LookingTest : public QObject {
    Q_OBJECT

    static bool hasFields(const QJsonObject& item, const QString& fields) {
        return std::ranges::all_of(fields.split(' '),
                                   [&item](const QString& field) { return item.contains(field); });
    }

    std::unique_ptr<Cluster> cluster_;
    Terminal solocron;

private Q_SLOTS:
    void initTestCase() {
        cluster_ = std::make_unique<Cluster>(
            QString("jobs.report = { schedule = '0 3 1 1 *', zone = 'Europe/Berlin', command = 'echo fine', "
                    "keep_runs = 2 }\n"
                    "jobs.broken = { command = 'printf \"a\\033[2Jb\\n\"; exit 3' }\n"
                    "jobs.slow = { command = 'echo begun; %1; echo ended', overlap = 'queue' }\n"
                    "jobs.chatty = { command = 'seq 100000', output = '1KiB' }\n"
                    "jobs.picky = { command = 'true', labels = { role = 'db' } }\n")
                .arg(untilGo));
        cluster_->startNode("alpha", {.arguments = {"--label", "role=web"}});
        solocron = {cluster_->url()};
    }

    void cleanupTestCase() { cluster_.reset(); }

    void jobsAndNodes() {
        const Result jobs = solocron("jobs --json");
        const QJsonObject report = jobs.item("name", "report");
        QVERIFY(hasFields(report, "name schedule zone state digest next_at running last"));
        QCOMPARE(report["state"], "active");
        QVERIFY(report["next_at"].toString().endsWith("-01-01T02:00:00Z") && report["last"].isNull());
        QCOMPARE(jobs.item("name", "picky")["state"], "unserved");
        QVERIFY(solocron("jobs").gave(0, "no node has the labels role=db"));

        const QJsonObject alpha = solocron("nodes --json").item("name", "alpha");
        QVERIFY(hasFields(alpha, "host version labels slots running clock_offset_ms outdated error"));
        QCOMPARE(alpha["state"], "up");
        QCOMPARE(alpha["jobs"], QJsonArray({"broken", "chatty", "picky", "report", "slow"}));
        QVERIFY(solocron("nodes").gave(0, "role=web"));
    }

    void anUnknownNameGetsTheNearest() {
        for (const char* command :
             {"why", "runs", "logs", "trigger", "cancel", "pause", "resume", "forget"}) {
            QVERIFY(solocron(QString(command) + " Reprot").gave(2, "did you mean \"report\"?"));
        }
        QVERIFY(solocron("drain alpah").gave(2, "did you mean \"alpha\"?"));
        QVERIFY(solocron("logs report --run 5").gave(2, "no run 5"));
        QVERIFY(solocron("runs --namespace other").gave(2, "has no data"));
    }

    void runsAreMergedFilteredAndNewestFirst() {
        for (const char* job : {"report", "report", "broken", "report"}) {
            solocron(QString("trigger --wait ") + job);
        }
        const QJsonArray runs = solocron("runs --json").json();
        QStringList jobs;
        std::ranges::transform(runs, std::back_inserter(jobs),
                               [](const QJsonValue& run) { return run["job"].toString(); });
        QCOMPARE(jobs, QStringList({"report", "broken", "report"}));
        QVERIFY(hasFields(
            runs[1].toObject(),
            "id cause scheduled_at started_at finished_at node shard attempt reason fencing_token count"));
        QCOMPARE(runs[1]["exit_code"], 3);
        QCOMPARE(solocron("runs --json --limit 2").json(), QJsonArray({runs[0], runs[1]}));
        QCOMPARE(solocron("runs --json --outcome failed,lost").json(), QJsonArray{runs[1]});
        QCOMPARE(solocron("runs report --json --since " + runs[1]["finished_at"].toString()).json(),
                 QJsonArray{runs[0]});
        QVERIFY(solocron("why broken").gave(0, "failed on alpha"));
    }

    void outputIsBytesInAPipeAndTextOnATerminal() {
        solocron("trigger --wait broken");
        QCOMPARE(solocron("logs broken").out, "a\x1b[2Jb\n");
        const QStringList onTerminal{"-qec", programPath("solocron") + " logs broken", "/dev/null"};
        QVERIFY(Invocation(solocron.url, onTerminal, "script").finish().gave(0, "a\\x1b[2Jb"));

        const Result cut = solocron("trigger --wait chatty");
        QVERIFY(cut.gave(0, " bytes left out]\n") && cut.out.startsWith("1\n2\n") &&
                cut.out.endsWith("\n100000\n"));
    }

    void runningAndQueuedRunsShowAndAreFollowed() {
        solocron("trigger slow");
        const Run running = cluster_->awaitRunning("slow");
        solocron("trigger slow");
        const Result runs = solocron("runs slow --json");
        QCOMPARE(runs.item("outcome", "running")["id"], running.id);
        QVERIFY(runs.item("outcome", "queued")["started_at"].isNull());
        const QJsonObject job = solocron("jobs --json").item("name", "slow");
        QCOMPARE(job["running"][0]["node"], "alpha");
        QCOMPARE(job["queued"], 1);
        QVERIFY(solocron("why slow").gave(0, "1 run is queued"));
        const QJsonObject lease = solocron("locks --json").item("kind", "lease");
        QCOMPARE(lease["holder"], "alpha");
        QCOMPARE(lease["fencing_token"].toInteger(), *running.fencingToken);

        Invocation follow(solocron.url, {"logs", "slow", "--follow"});
        follow.awaitOutput("begun\n");
        cluster_->write("go", "");
        QCOMPARE(follow.finish().out, "begun\nended\n");
    }

    void doctorWarnsOfEviction() {
        QCOMPARE(solocron("doctor --json").item("check", "eviction")["level"], "ok");
        cluster_->redis().call({"CONFIG", "SET", "maxmemory-policy", "volatile-lru"});
        const Result findings = solocron("doctor --json");
        QCOMPARE(findings.item("check", "eviction")["level"], "warning");
        QVERIFY(findings.item("check", "jobs")["message"].toString().contains("picky is unserved"));
    }

    void oddDataGivesAMessageAndNoCrash() {
        cluster_->stopNodes();
        const RedisServer& redis = cluster_->redis();
        const store::Keys& keys = cluster_->store().keys();
        redis.call({"HSET", keys.job("report"), "definition", "[", "last", "7", "defined_at", "1e300",
                    "queued", "x"});
        redis.call({"HSET", keys.nodes(), "ghost", "\xff"});
        redis.call({"HSET", keys.pauses(), "report", "{}"});
        redis.call({"ZADD", keys.cursors(), "inf", "report"});
        const QByteArray odd =
            QByteArray("{'id':'1','job':'\\u001b[2J','scheduled_at':1,'outcome':'new'}").replace('\'', '"');
        redis.call({"XADD", keys.problems("report"), "*", "run", odd});
        for (const char* line : {"jobs", "nodes", "runs", "locks", "events", "why report"}) {
            const Result result = solocron(line);
            QVERIFY(result.gave(0) && !result.out.contains('\x1b'));
        }
        redis.call({"SET", keys.job("report"), "text"});
        QVERIFY(solocron("jobs").gave(1, keys.job("report")));
        redis.call({"HSET", keys.meta(), "format", "2"});
        for (const char* line : {"jobs", "events", "locks", "why slow", "trigger slow"}) {
            QVERIFY(solocron(line).gave(1, "format 2"));
        }
    }
};

SOLOCRON_TEST(LookingTest)

} // namespace solocron::test

#include "looking_test.moc"
