#include "job/public_json.h"
#include "support/main/suite.h"
#include "ui/models/summary/job_index.h"
#include "ui/models/tables/attention_model.h"
#include "ui/models/tables/chain_model.h"
#include "ui/models/tables/jobs_model.h"
#include "ui/models/tables/nodes_model.h"
#include "ui/models/tables/upcoming_model.h"
#include "ui/models/text/pace.h"
#include "ui/models/text/words.h"

#include <QAbstractItemModelTester>
#include <QJsonArray>
#include <QJsonDocument>

namespace solocron::ui {

class TroubleTest : public QObject {
    Q_OBJECT

    static constexpr Instant noon = fromEpochMs(1'800'014'400'000);
    Clock clock_;
    JobsModel jobs_{clock_};
    NodesModel nodes_{clock_};
    JobIndex index_;

    static client::JobStatus jobWith(const QString& name, QJsonObject keys) {
        keys.insert("command", "true");
        const QByteArray json = QJsonDocument(keys).toJson();
        return {
            .name = name, .definition = std::make_shared<Job>(jobFromPublicJson(name, json)), .digest = json};
    }

    void put(const client::JobStatus& job) {
        index_.take(jobs_, {job});
        jobs_.merge({job});
    }

    void add(const QString& name, const QStringList& after = {}, Health health = Health::Ok,
             const QString& cause = {}) {
        client::JobStatus job =
            jobWith(name, after.isEmpty() ? QJsonObject()
                                          : QJsonObject{{"after", QJsonArray::fromStringList(after)}});
        job.health = health;
        job.healthReason = nameOf(health);
        job.causeJob = cause;
        put(job);
    }

    /// Each row's key, after a dash if it is under a cause.
    QStringList list() const {
        QStringList keys;
        AttentionModel model(clock_);
        model.replace(troublesByCause({jobs_, nodes_, index_, {}, {}}, noon));
        for (int row = 0; row < model.rowCount(); ++row) {
            const Trouble& trouble = *model.find(model.index(row, 0).data(keyRole).toString());
            keys += (trouble.isFirstCause() ? "" : "- ") + trouble.key();
        }
        return keys;
    }

    /// Follows the drawn lines from each dot, and compares the dots that they reach with `after`.
    void verifyLines(const Chain& chain) const {
        std::vector<QSet<QString>> carried(chain.lanes);
        for (const ChainLink& link : chain.links) {
            QSet<QString> arrived;
            for (const int lane : link.incoming) {
                arrived += carried[lane];
            }
            QCOMPARE(arrived, QSet<QString>(link.leaders.begin(), link.leaders.end()));
            QVERIFY(std::ranges::count(link.passing, link.lane) == 0);
            for (int lane = 0; lane < chain.lanes; ++lane) {
                carried[lane] = std::ranges::count(link.passing, lane) > 0 ? carried[lane] : QSet<QString>();
            }
            if (link.outgoing >= 0) {
                carried[link.outgoing] += link.job;
            }
        }
    }

    static Run ended(int id, const QString& job, Outcome outcome, Instant firing, const QString& shard = {}) {
        return {.id = QString::number(id),
                .job = job,
                .outcome = outcome,
                .scheduledAt = firing,
                .startedAt = firing,
                .finishedAt = firing + 10s,
                .part = shard,
                .shard = shard.isEmpty() ? std::nullopt : std::optional(shard.toInt())};
    }

private Q_SLOTS:
    void init() {
        clock_.set(noon, BootClock::now());
        clock_.stop();
        jobs_.replace({});
        index_.reset(0);
        nodes_.replace({{.name = "up"}});
    }

    void aRetiredJobsLastRunComesAfterFailures() {
        client::JobStatus retired = jobWith("dropped", {});
        retired.health = Health::Retired;
        retired.running = {{.id = "1"}};
        put(retired);
        add("extract", {}, Health::Failing);
        QCOMPARE(list(), (QStringList{"job extract", "job dropped"}));
    }

    void troublesAreGroupedByFirstCauseWorstFirst() {
        add("late", {}, Health::Slow);
        add("extract", {}, Health::Failing);
        add("load", {"extract"}, Health::Blocked, "extract");
        add("archive", {"load"}, Health::Blocked, "extract");
        add("hung", {}, Health::Stuck);
        add("orphan", {}, Health::Unserved);
        add("report", {"orphan"}, Health::Blocked, "orphan");
        add("waits", {"gone"}, Health::Blocked, "gone");
        add("well");
        nodes_.merge({{.name = "dead", .state = client::NodeState::Silent, .jobs = {"orphan"}},
                      {.name = "resting", .state = client::NodeState::Draining, .drained = true}});
        QCOMPARE(list(), (QStringList{"node dead", "- job orphan", "- job report", "job gone", "- job waits",
                                      "job hung", "job extract", "- job load", "- job archive", "job late"}));
    }

    void manyConsequencesDoNotBuryTheNextCause() {
        add("extract", {}, Health::Failing);
        add("late", {}, Health::Slow);
        for (int job = 0; job < 200; ++job) {
            add(QString::asprintf("load-%03d", job), {"extract"}, Health::Blocked, "extract");
        }
        QCOMPARE(list().mid(3), (QStringList{"- job load-002", "- more job extract", "job late"}));
    }

    void jobsThatHoldUpEachOtherAreEachListedOnce() {
        add("a", {"b"}, Health::Blocked, "b");
        add("b", {"a"}, Health::Blocked, "a");
        QCOMPARE(list(), (QStringList{"job a", "job b"}));
        QCOMPARE(chainOf("a", jobs_, index_).links.size(), 2U);
    }

    void withNoNodeTheUnservedJobsAreOneTrouble() {
        nodes_.replace({});
        add("a", {}, Health::Unserved);
        QCOMPARE(list(), (QStringList{"down ", "- job a"}));
    }

    void aChainOf200JobsNeedsFewLanes_data() {
        QTest::addColumn<QString>("shape");
        QTest::addColumn<int>("mostLanes");
        QTest::newRow("line") << "line" << 1;
        QTest::newRow("fan out and in") << "fan" << 3;
        QTest::newRow("tree") << "tree" << 8;
        QTest::newRow("layers of ten") << "layers" << 3;
        QTest::newRow("braid") << "braid" << 8;
    }

    void aChainOf200JobsNeedsFewLanes() {
        QFETCH(QString, shape);
        QFETCH(int, mostLanes);
        QStringList names;
        for (int job = 0; job < 200; ++job) {
            const QMap<QString, QStringList> leaders{
                {"line", names.mid(job - 1, 1)},
                {"fan", job == 199 ? names.mid(1, 60) : names.mid(0, 1)},
                {"tree", names.mid((job - 1) / 2, 1)},
                {"layers", job < 10 ? QStringList() : names.mid(job / 10 * 10 - 10, 10)},
                {"braid",
                 names.mid(job - 1, 1) + (job < 6 ? QStringList() : names.mid(job - 2 - job % 5, 1))}};
            names += QString::asprintf("job-%03d", job);
            add(names.last(), leaders[shape]);
        }
        const Chain chain = chainOf("job-100", jobs_, index_);
        QCOMPARE(chain.links.size(), 200U);
        QVERIFY2(chain.lanes <= mostLanes, qPrintable(QString::number(chain.lanes)));
        verifyLines(chain);
    }

    void aChainShowsTheChosenFiringWithItsReruns() {
        add("extract");
        add("rates");
        add("load", {"extract", "rates"});
        add("report", {"load"});
        const std::vector<Run> all{ended(1, "rates", Outcome::Succeeded, noon - 3h),
                                   ended(2, "extract", Outcome::Failed, noon - 2h, "0"),
                                   ended(3, "extract", Outcome::Succeeded, noon - 2h, "0"),
                                   ended(4, "load", Outcome::Running, noon - 2h),
                                   ended(5, "extract", Outcome::Failed, noon - 1h, "0"),
                                   ended(6, "extract", Outcome::Succeeded, noon - 1h, "1")};
        std::vector<const Run*> runs;
        std::ranges::transform(all, std::back_inserter(runs), [](const Run& run) { return &run; });
        ChainModel model(clock_, jobs_);
        const QAbstractItemModelTester tester(&model);
        const auto outcome = [&](const char* job) {
            return model.indexOf(job, ChainModel::OutcomeColumn).data(Qt::AccessibleTextRole).toString();
        };
        QCOMPARE(firingsAmong(runs, noon), (std::vector<Instant>{noon - 1h, noon - 2h, noon - 3h}));
        model.show(chainOf("load", jobs_, index_), runs, noon - 1h);
        QCOMPARE(outcome("extract"), "Failed · shard 0 · 10 s");
        QCOMPARE(outcome("report"), "Blocked · by extract");
        QVERIFY(outcome("rates").startsWith("Succeeded · for "));
        model.show(chainOf("load", jobs_, index_), runs, noon - 2h);
        QCOMPARE(outcome("report"), "Waiting · for load");
        QCOMPARE(model.tally(), "1 running · 2 succeeded · 1 waiting");
    }

    void aRunsEndIsExpectedByItsProgressOrElseByTheUsualLength() {
        const std::vector<Run> successes(3, ended(1, "a", Outcome::Succeeded, noon - 1h));
        Run run{.outcome = Outcome::Running, .startedAt = noon};
        QCOMPARE(paceOf(run, successes, noon + 4s).expectedEnd, noon + 10s);
        QVERIFY(!paceOf(run, successes, noon + 12s).isSlower);
        QCOMPARE(paceText(paceOf(run, successes, noon + 20s), noon + 20s), "Slower than its usual 10 s");
        QCOMPARE(paceText(paceOf(run, {}, noon + 20s), noon + 20s), "No success to compare it with");
        run.progress = {1, 4};
        const Pace pace = paceOf(run, successes, noon + 8s);
        QVERIFY(pace.expectedEnd == noon + 32s && pace.isSlower && pace.share == 0.25);
        run.progress = {0, 0};
        QCOMPARE(paceOf(run, successes, noon + 4s).expectedEnd, noon + 10s);
    }

    void theNext24HoursLeaveOutPausesAndLaterFirings() {
        for (const char* name : {"hourly", "paused", "resumes", "distant"}) {
            client::JobStatus job = jobWith(name, {{"schedule", "0 * * * *"}});
            job.nextAt = noon + (job.name == "distant" ? 25h : 1h);
            if (job.name == "paused" || job.name == "resumes") {
                job.pause = {.until = job.name == "resumes" ? std::optional(noon + 150min) : std::nullopt};
            }
            put(job);
        }
        UpcomingModel model(clock_, jobs_);
        model.reviewJobs({"hourly", "paused", "resumes", "distant", "removed"});
        QCOMPARE(model.total(), 2);
        QCOMPARE(model.find("resumes")->at, noon + 3h);
        QCOMPARE(model.indexOf("hourly", UpcomingModel::JobColumn).data(Qt::AccessibleTextRole),
                 "hourly · then 23 more firings");
    }

    void adviceForTheCommandLineIsLeftOut_data() {
        QTest::addColumn<QString>("sentence");
        QTest::addColumn<QString>("shown");
        QTest::newRow("two commands") << "a.b failed; `solocron logs a.b --run 1` shows its output, and "
                                         "`solocron rerun a.b` runs it again. Next."
                                      << "a.b failed. Next.";
        QTest::newRow("within a clause")
            << "slow runs have every place, and `solocron cancel a --run 1` ends it"
            << "slow runs have every place";
        QTest::newRow("an alternative")
            << "retired; put it back, or delete its records with `solocron forget a`."
            << "retired; put it back.";
        QTest::newRow("no button does it")
            << "unclaimed; `solocron doctor` says why" << "unclaimed; `solocron doctor` says why";
    }

    void adviceForTheCommandLineIsLeftOut() {
        QFETCH(QString, sentence);
        QTEST(forWindow(sentence, noon), "shown");
    }
};

SOLOCRON_TEST(TroubleTest)

} // namespace solocron::ui

#include "trouble_test.moc"
