#include "core/api/api_server.h"

namespace solocron::test {

/// Every job that the limited token must not see has "secret" in its name, and touches its jobs in some way.
class RightsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Cluster> cluster_;
    std::unique_ptr<ApiServer> api_;
    QString secretRun_;
    QString skippedRun_;

    QJsonObject jobAs(const QString& token, const QString& job) const {
        return api_->ask(token, "GET /v1/jobs/" + job).object();
    }

    void arrangeTrouble() {
        api_->outcome("admin", api_->trigger("admin", "secret-parent"));
        secretRun_ = api_->trigger("admin", "secret-holder");
        api_->trigger("admin", "secret-alone");
        cluster_->awaitRunning("secret-holder");
        cluster_->awaitRunning("secret-alone");
        await("the lock", [this] { return cluster_->redis().call({"EXISTS", "shared"}).number() == 1; });
        api_->trigger("admin", "secret-waiter");
        api_->trigger("ci", "deploy-grouped");
        for (int count = 0; count < 3; ++count) {
            skippedRun_ = api_->trigger("ci", "deploy-locked");
            api_->outcome("ci", skippedRun_);
        }
        await("a stuck job", [this] { return jobAs("admin", "deploy-grouped")["health"] == "stuck"; });
        cluster_->write("jobs.toml", "[jobs.secret-typo]\nshedule = 1");
        await("a rejected reload",
              [this] { return cluster_->nodeRecord("alpha")->error.contains("secret"); });
    }

private Q_SLOTS:
    void initTestCase() {
        cluster_ = std::make_unique<Cluster>(R"(
            jobs.secret-parent = { command = "exit 1" }
            jobs.secret-holder = { command = "echo hush; sleep 600", slow_after = "1s", lock = { key = "shared" }, group = { name = "warehouse" } }
            jobs.secret-waiter = { command = "true", group = { name = "warehouse" } }
            jobs.deploy-web = { command = "true" }
            jobs.deploy-after = { command = "true", after = ["secret-parent"] }
            jobs.deploy-later = { command = "true", after = ["deploy-after"] }
            jobs.deploy-orphan = { command = "true", after = ["secret-missing"] }
            jobs.deploy-locked = { command = "true", lock = { key = "shared" } }
            jobs.deploy-grouped = { command = "true", group = { name = "warehouse" } }
            jobs.deploy-web-secret = { command = "true" }
        )");
        cluster_->write(
            "other.toml",
            R"(jobs.secret-alone = { command = "sleep 600", group = { name = "secret-group" } })");
        cluster_->startNode("alpha");
        cluster_->startNode("secret-node", {.jobs = "other.toml"});
        const QString own = R"(["deploy-w?b", "deploy-*er", "deploy-*ed", "deploy-orphan"])";
        api_ = std::make_unique<ApiServer>(
            cluster_->url(), tokenEntry("admin", "operator") + tokenEntry("ci", "operator", own) +
                                 tokenEntry("board", "viewer") +
                                 tokenEntry("idle", "operator", "'not-yet-*'"));
        arrangeTrouble();
    }

    void cleanupTestCase() {
        api_.reset();
        cluster_.reset();
    }

    void everyRouteNeedsAKnownToken() {
        const QJsonObject paths = api_->ask("board", "GET /v1/openapi.json").object()["paths"].toObject();
        QVERIFY(paths.size() > 10);
        for (const QString& path : paths.keys()) {
            const QString method = paths[path].toObject().keys().first().toUpper();
            const QString line =
                method + ' ' + QString(path).replace("{name}", "deploy-web").replace("{id}", secretRun_);
            QVERIFY(api_->ask({}, line).refuses(401, "Authorization"));
            QCOMPARE(api_->ask("stranger", line).header("WWW-Authenticate"), "Bearer");
            QCOMPARE(api_->ask("board", line).status, method == "GET" ? 200 : 403);
        }
        QVERIFY(!api_->log().contains("-secret"));
    }

    void noAnswerNamesAnotherJob_data() {
        QTest::addColumn<QString>("path");
        for (const char* path :
             {"jobs", "jobs/deploy-after", "jobs/deploy-later", "jobs/deploy-orphan", "jobs/deploy-locked",
              "jobs/deploy-grouped", "jobs?health=failing,blocked", "nodes", "locks", "status", "runs",
              "runs?node=alpha", "runs?job=deploy-locked"}) {
            QTest::newRow(path) << path;
        }
    }

    void noAnswerNamesAnotherJob() {
        QFETCH(QString, path);
        QVERIFY(api_->ask("admin", "GET /v1/" + path).body.contains("secret"));
        const Answer limited = api_->ask("ci", "GET /v1/" + path);
        QCOMPARE(limited.status, 200);
        QVERIFY2(!limited.body.contains("secret"), limited.body.constData());
    }

    void itStillLearnsThatItsJobsAreInTrouble() {
        QCOMPARE(api_->ask("ci", "GET /v1/jobs").array().size(), 6);
        QCOMPARE(jobAs("ci", "deploy-later")["health"], "blocked");
        QVERIFY(jobAs("ci", "deploy-later")["health_reason"].toString().contains("may not see"));
        QCOMPARE(api_->ask("ci", "GET /v1/status").object()["ok"], false);
        for (const char* tail : {"", "/outcome"}) {
            const Answer skipped = api_->ask("ci", "GET /v1/runs/" + skippedRun_ + tail);
            QVERIFY2(skipped.body.contains("was held by another job"), skipped.body.constData());
        }
    }

    void countsLeaveOutOtherJobs() {
        const Answer nodes = api_->ask("ci", "GET /v1/nodes");
        QCOMPARE(nodes.each("name"), QStringList{"alpha"});
        QCOMPARE(nodes.array()[0][u"running"], 0);
        const QJsonArray locks = api_->ask("ci", "GET /v1/locks").array();
        const auto group = std::find_if(locks.begin(), locks.end(),
                                        [](const QJsonValue& lock) { return lock[u"kind"] == "group"; });
        QVERIFY(group != locks.end());
        QCOMPARE(group->toObject()["value"], "other jobs have places");
    }

    void aTokenWithNoJobsYetSeesNothing() {
        for (const char* path : {"jobs", "nodes", "locks", "runs"}) {
            QCOMPARE(api_->ask("idle", QString("GET /v1/") + path).body, "[]\n");
        }
        QCOMPARE(api_->ask("idle", "GET /v1/status").object()["items"], QJsonArray());
        QVERIFY(api_->ask("idle", "GET /v1/runs/" + secretRun_).refuses(404, "id"));
    }

    void anErrorDoesNotTellWhetherAnotherJobExists() {
        for (const QString line :
             {"GET /v1/jobs/%1", "GET /v1/runs?job=%1", "GET /v1/runs/1?job=%1", "POST /v1/jobs/%1/trigger",
              "POST /v1/jobs/%1/pause", "POST /v1/jobs/%1/resume", "POST /v1/jobs/%1/cancel",
              "POST /v1/jobs/%1/rerun"}) {
            Answer real = api_->ask("ci", line.arg("secret-holder"));
            QCOMPARE(real.status, 403);
            QCOMPARE(real.body.replace("holder", "absent"), api_->ask("ci", line.arg("secret-absent")).body);
        }
        // One letter from a job that it may not see.
        const Answer near = api_->ask("ci", "POST /v1/jobs/deploy-web-secred/trigger");
        QVERIFY(near.refuses(404, "name"));
        QVERIFY(!near.body.contains("secret"));
    }

    void anotherJobsRunIsLikeNoRun() {
        const QString absent = QString::number(secretRun_.toLongLong() - 1);
        for (const QString line : {"GET /v1/runs/%1", "GET /v1/runs/%1/output", "GET /v1/runs/%1/outcome",
                                   "GET /v1/runs/%1/output?job=deploy-web"}) {
            Answer real = api_->ask("ci", line.arg(secretRun_));
            QVERIFY(real.refuses(404, "id"));
            QCOMPARE(real.body.replace(secretRun_.toUtf8(), absent.toUtf8()),
                     api_->ask("ci", line.arg(absent)).body);
        }
        const QByteArray body = QJsonDocument(QJsonObject{{"run", secretRun_}}).toJson();
        QVERIFY(api_->ask("ci", "POST /v1/jobs/deploy-web/cancel", body).refuses(422, "run"));
        QVERIFY(api_->ask("ci", "POST /v1/jobs/deploy-web/rerun", body).refuses(422, "run"));
        QCOMPARE(cluster_->running("secret-holder").size(), 1U);
    }
};

SOLOCRON_TEST(RightsTest)

} // namespace solocron::test

#include "rights_test.moc"
