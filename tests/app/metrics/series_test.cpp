#include "app/metrics/scrape.h"
#include "support/http/http_server.h"

namespace solocron::test {

class SeriesTest : public QObject {
    Q_OBJECT

    static constexpr const char* lastSuccess = "last_success_timestamp_seconds{job_name='work'}";

    static double succeededAt(Cluster& cluster) {
        return cluster.jobField("work", "succeeded_at").toDouble() / 1000;
    }

    static qint64 callsOf(Cluster& cluster, const QString& command) {
        const QString stats = cluster.redis().call({"INFO", "commandstats"}).text();
        return QRegularExpression("cmdstat_" + command + R"(:calls=(\d+))")
            .match(stats)
            .captured(1)
            .toLongLong();
    }

    static QString manyJobs(int count) {
        QString jobs = "[defaults]\ncommand = 'true'\n[jobs.work]\n";
        for (int index = 1; index < count; ++index) {
            jobs += QString("[jobs.idle-%1]\n").arg(index);
        }
        return jobs;
    }

private Q_SLOTS:
    void countersStartAtZeroAndGoWithTheirJob() {
        Cluster cluster("[jobs.work]\ncommand = 'false'\n");
        const NodeProcess& node = cluster.startNode("a", listening);
        const Scrape first(node);
        for (const QString outcome :
             {"succeeded", "failed", "timed_out", "cancelled", "lost", "skipped", "missed"}) {
            QCOMPARE(first["runs_total{job_name='work',outcome='" + outcome + "'}"], 0);
        }
        QCOMPARE(first["run_duration_seconds_count{job_name='work'}"], 0);
        QCOMPARE(first["rejected_reloads_total"], 0);

        cluster.trigger("work");
        EVENTUALLY(Scrape(node)["runs_total{job_name='work',outcome='failed'}"] == 1);
        const Scrape later(node);
        for (const QString bound : {"60", "120", "300", "600", "1200", "1800", "3600", "+Inf"}) {
            QCOMPARE(later["run_duration_seconds_bucket{job_name='work',le='" + bound + "'}"], 1);
        }

        cluster.write("jobs.toml", "[jobs.work\n");
        EVENTUALLY(Scrape(node)["reload_rejected"] == 1);
        cluster.write("jobs.toml", "[jobs.other]\ncommand = 'true'\n");
        EVENTUALLY(Scrape(node)["reload_rejected"] == 0);
        const Scrape last(node);
        QVERIFY(last["rejected_reloads_total"] >= 1);
        QCOMPARE(last["runs_total{job_name='work',outcome='failed'}"], -1);
        QCOMPARE(last["runs_total{job_name='other',outcome='failed'}"], 0);
    }

    void theLastSuccessIsThatOfAWholeFiringAndOutlivesItsNode() {
        Cluster cluster("[jobs.work]\nshards = 2\ncommand = '[ $SOLOCRON_SHARD = 0 -o -e $DIR/good ]'\n");
        NodeProcess& first = cluster.startNode("a", listening);
        cluster.trigger("work");
        cluster.awaitRecords("work", Outcome::Succeeded);
        cluster.awaitRecords("work", Outcome::Failed);
        EVENTUALLY(Scrape(first)[lastSuccess] != -1);
        QCOMPARE(Scrape(first)[lastSuccess], 0);
        QVERIFY(Scrape(first)["job_defined_timestamp_seconds{job_name='work'}"] > 1e9);

        cluster.write("good", "");
        cluster.trigger("work");
        cluster.awaitRecords("work", Outcome::Succeeded, 3);
        EVENTUALLY(Scrape(first)[lastSuccess] > 0);
        first.stop();
        const NodeProcess& second = cluster.startNode("a", listening);
        EVENTUALLY(Scrape(second)[lastSuccess] != -1);
        QCOMPARE(Scrape(second)[lastSuccess], succeededAt(cluster));
    }

    void aScrapeOfAnIdleNodeReadsNoMoreForMoreJobs() {
        Cluster cluster(manyJobs(1500));
        const NodeProcess& node = cluster.startNode("a", listening);
        EVENTUALLY(Scrape(node)[lastSuccess] == 0);
        // A reading counts the jobs with SCARD, and asks for their times with HMGET.
        const auto readsOfNextScrape = [&] {
            const qint64 readings = callsOf(cluster, "scard");
            const qint64 reads = callsOf(cluster, "hmget");
            await("a fresh reading",
                  [&] { return Scrape(node)["jobs"] > 0 && callsOf(cluster, "scard") > readings; });
            return callsOf(cluster, "hmget") - reads;
        };
        EVENTUALLY(readsOfNextScrape() < 500);
        const Scrape idle(node);
        QCOMPARE(idle["runs_total{job_name='work',outcome='failed'}"], 0);
        QCOMPARE(idle["run_duration_seconds_count{job_name='work'}"], -1);
    }

    void healthPausesAndUndeliveredAlertsAreTheNamespaces() {
        HttpServer hook;
        hook.respond(HttpServer::Reply::status(404));
        Cluster cluster("[jobs.bad]\ncommand = 'false'\nnotify = { url = '" + hook.url("/") +
                        "' }\n"
                        "[jobs.good]\ncommand = 'true'\n[jobs.resting]\ncommand = 'true'\n");
        cluster.write("none.toml", "");
        cluster.startNode("a");
        const NodeProcess& watcher =
            cluster.startNode("b", {.jobs = "none.toml", .arguments = listening.arguments});
        const Terminal solocron{cluster.url()};
        cluster.trigger("bad");
        QVERIFY(solocron("pause resting").gave(0));
        EVENTUALLY(Scrape(watcher)["job_health{health='failing',job_name='bad'}"] == 1);
        EVENTUALLY(Scrape(watcher)["cluster_jobs{health='paused'}"] == 1);
        EVENTUALLY(Scrape(watcher)["cluster_undelivered_alerts"] == 1);
        const Scrape scrape(watcher);
        QCOMPARE(scrape["cluster_jobs{health='ok'}"], 1);
        QCOMPARE(scrape["cluster_jobs{health='failing'}"], 1);
        QCOMPARE(scrape["cluster_jobs{health='stuck'}"], 0);
        QCOMPARE(scrape.text.count("\nsolocron_job_health{"), 1);
        QCOMPARE(scrape["cluster_live_nodes"], 2);
        QCOMPARE(scrape["cluster_paused"], 0);
        QVERIFY(solocron("pause --all").gave(0));
        EVENTUALLY(Scrape(watcher)["cluster_paused"] == 1);
    }

    void onlyRunsThatAreDueAreQueued() {
        Cluster cluster("[jobs.work]\noverlap = 'queue'\ncommand = '" + untilGo +
                        "'\n"
                        "[jobs.retried]\nretries = 1\nretry_delay = '1h'\ncommand = 'false'\n");
        const NodeProcess& node = cluster.startNode("a", listening);
        const Terminal solocron{cluster.url()};
        cluster.trigger("retried");
        cluster.awaitRecords("retried", Outcome::Failed);
        cluster.trigger("work");
        cluster.awaitRunning("work");
        QVERIFY(solocron("trigger work --in 1h").gave(0));
        QVERIFY(solocron("trigger work").gave(0));
        EVENTUALLY(Scrape(node)["cluster_queue_age_seconds"] > 1);
        const Scrape scrape(node);
        QCOMPARE(scrape["cluster_queued_runs"], 1);
        QCOMPARE(scrape["job_queued_runs{job_name='work'}"], 1);
        QVERIFY(scrape["job_queue_age_seconds{job_name='work'}"] > 1 &&
                scrape["cluster_queue_age_seconds"] < 600);

        QVERIFY(solocron("pause work").gave(0));
        EVENTUALLY(Scrape(node)["cluster_queue_age_seconds"] == 0);
        cluster.write("go", "");
    }

    void aSilentRedisIsNotTakenForAHealthyCluster() {
        Cluster cluster("[jobs.work]\ncommand = 'true'\n");
        const NodeProcess& node = cluster.startNode("a", listening);
        EVENTUALLY(Scrape(node)["cluster_state_known"] == 1);
        cluster.redis().call({"CLIENT", "PAUSE", "5000", "ALL"});
        std::optional<Scrape> blind;
        EVENTUALLY(blind.emplace(node)["cluster_state_known"] == 0);
        QCOMPARE((*blind)["cluster_jobs{health='ok'}"], -1);
        QCOMPARE((*blind)["jobs"], 1);
        EVENTUALLY(Scrape(node)["cluster_jobs{health='ok'}"] == 1);
    }
};

SOLOCRON_TEST(SeriesTest)

} // namespace solocron::test

#include "series_test.moc"
