#include "job/public_json.h"
#include "support/main/suite.h"
#include "ui/models/summary/job_index.h"
#include "ui/models/tables/jobs_model.h"
#include "ui/models/tables/locks_model.h"
#include "ui/models/tables/nodes_model.h"
#include "ui/models/tables/runs_model.h"

#include <QAbstractItemModelTester>

#include <set>

namespace solocron::ui {

class CellsTest : public QObject {
    Q_OBJECT

    static constexpr Instant noon = fromEpochMs(1'800'014'400'000);
    Clock clock_;
    const JobsModel noJobs_{clock_};
    const NodesModel noNodes_{clock_};
    const JobIndex noIndex_;

    void setTime(Instant time) {
        clock_.set(time, BootClock::now());
        clock_.stop();
    }

    static client::JobStatus hourly(const QString& name) {
        const auto definition =
            std::make_shared<Job>(jobFromPublicJson(name, R"({"schedule":"0 * * * *","command":"tidy-up"})"));
        return {.name = name,
                .definition = definition,
                .schedule = "0 * * * *",
                .zone = "UTC",
                .nextAt = noon + 90s};
    }

    static QString textAt(const TableModel& model, const QString& key, int column) {
        return model.indexOf(key, column).data(Qt::AccessibleTextRole).toString();
    }

    static Cell cellAt(const TableModel& model, const QString& key, int column) {
        return model.indexOf(key, column).data(cellRole).value<Cell>();
    }

private Q_SLOTS:
    void init() { setTime(noon); }

    void aJobsRowTellsEachState() {
        JobsModel model(clock_);
        const QAbstractItemModelTester tester(&model);
        const auto shows = [&](const client::JobStatus& job, int column) {
            model.merge({job});
            return textAt(model, job.name, column);
        };
        client::JobStatus job = hourly("a");
        QVERIFY(shows(job, JobsModel::NextColumn).startsWith("in 1 min 30 s"));
        job.nextAt = noon - 40s;
        QVERIFY(shows(job, JobsModel::NextColumn).startsWith("40 s late"));
        job.state = client::JobState::Unserved;
        job.reason = "no live node has role=db";
        QCOMPARE(shows(job, JobsModel::NextColumn), "Unserved · no live node has role=db");
        job.state = client::JobState::Paused;
        job.pause = {.reason = "migration"};
        QCOMPARE(shows(job, JobsModel::NextColumn), "Paused · migration");

        job.state = client::JobState::Active;
        job.health = Health::Blocked;
        job.causeJob = "extract";
        QCOMPARE(shows(job, JobsModel::NextColumn), "Blocked · by extract");

        job.queued = 2;
        QCOMPARE(shows(job, JobsModel::HolderColumn), "2 queued");
        job.running = {
            {.outcome = Outcome::Running, .startedAt = noon - 5s, .node = "n1", .shard = 3, .attempt = 2}};
        QCOMPARE(shows(job, JobsModel::HolderColumn), "n1 · 5 s · shard 3 · attempt 2 · 2 queued");

        job.last = {
            .outcome = Outcome::Missed, .reason = "no node was up", .count = 12, .finishedAt = noon - 2h};
        QCOMPARE(shows(job, JobsModel::LastColumn), "Missed × 12 · 2 h ago · no node was up");
        job.overdue = true;
        QCOMPARE(shows(job, JobsModel::LastColumn), "Overdue · never succeeded");
    }

    void everyOutcomeHasAShapeOfItsOwn() {
        std::set<Glyph> glyphs;
        for (int outcome = 0; outcome <= int(Outcome::Unknown); ++outcome) {
            QVERIFY(glyphs.insert(lookOf(Outcome(outcome)).glyph).second);
        }
    }

    void recentRunsAreBoundedAndAGrowingStretchIsOneBar() {
        JobsModel model(clock_);
        model.merge({hourly("a")});
        QVERIFY(model.keepRecentRuns("a"));
        for (int run = 0; run < 100; ++run) {
            model.addRecentRuns({{.id = QString::number(run / 2),
                                  .job = "a",
                                  .outcome = Outcome::Skipped,
                                  .scheduledAt = noon + run * 1s,
                                  .count = run}});
        }
        const std::vector<Run> runs = cellAt(model, "a", JobsModel::RecentColumn).runs;
        QCOMPARE(runs.size(), size_t(JobsModel::recentRunCount));
        QCOMPARE(runs.front().id, "10");
        QCOMPARE(runs.back().count, 99);
    }

    void theVerdictCountsEachTroubledJobOnce() {
        JobsModel jobs(clock_);
        NodesModel nodes(clock_);
        JobIndex index;
        const auto verdict = [&] { return verdictOn(healthOf(index, nodes)).text; };
        const auto take = [&](const std::vector<client::JobStatus>& changed, const QStringList& removed) {
            index.take(jobs, changed, removed);
            jobs.merge(changed, removed);
        };
        client::JobStatus job = hourly("a");
        take({job}, {});
        QCOMPARE(verdict(), "No node is running");
        nodes.merge({{.name = "n1"}});
        QCOMPARE(verdict(), "Everything is fine");
        job.failing = job.overdue = true;
        job.health = Health::Failing;
        take({job}, {});
        take({job, hourly("b")}, {});
        QCOMPARE(verdict(), "1 job needs attention");
        QCOMPARE(healthOf(index, nodes).count(Concern::Failing), 1);
        nodes.merge({{.name = "n2", .state = client::NodeState::Silent}});
        QCOMPARE(verdict(), "1 job and 1 node need attention");
        take({}, {"a", "unknown"});
        QCOMPARE(healthOf(index, nodes).count(Concern::Failing), 0);
        QCOMPARE(healthOf(index, nodes).jobs, 1);
    }

    void aNodesRowMarksWhatIsWrong() {
        NodesModel nodes(clock_);
        const JobsModel jobs(clock_);
        NodeJobsModel table(clock_, jobs);
        const QAbstractItemModelTester nodesTester(&nodes);
        const QAbstractItemModelTester tableTester(&table);
        nodes.merge({{.name = "n",
                      .state = client::NodeState::Silent,
                      .clockOffset = -3min,
                      .seenAt = noon - 9s,
                      .jobs = {"a"},
                      .outdated = {"a"}}});
        table.merge({{.job = "a", .digest = "0f", .outdated = true}});
        QCOMPARE(textAt(nodes, "n", NodesModel::StateColumn), "Silent · heartbeat 9 s ago");
        QCOMPARE(textAt(nodes, "n", NodesModel::JobsColumn), "1 job · 1 outdated");
        QCOMPARE(textAt(nodes, "n", NodesModel::ClockColumn), "−3 min · behind Redis");
        QCOMPARE(textAt(table, "a", NodeJobsModel::DefinitionColumn), "Outdated · 0f");
    }

    void aTtlBarDrainsAndRefills() {
        LocksModel model(clock_, noJobs_, noNodes_, noIndex_);
        const QAbstractItemModelTester tester(&model);
        const auto bar = [&] { return cellAt(model, "k 0", LocksModel::TtlColumn).bar; };
        model.setLocks({{.key = "k", .ttl = 10s, .readAt = noon}});
        setTime(noon + 2500ms);
        QCOMPARE(bar(), 0.75);
        setTime(noon + 5s);
        model.setLocks({{.key = "k", .ttl = 5s, .readAt = noon + 5s}});
        QCOMPARE(bar(), 0.5);
        model.setLocks({{.key = "k", .ttl = 10s, .readAt = noon + 5s}});
        QCOMPARE(bar(), 1.0);
        model.setLocks({{.key = "k"}, {.key = "k", .db = 2}});
        QCOMPARE(model.rowCount(), 2);
        QCOMPARE(cellAt(model, "k 0", LocksModel::TtlColumn).text, "Never expires");
    }

    void anotherProgramsKeyKeepsItsRowAndItsHoldersForAWhile() {
        LocksModel model(clock_, noJobs_, noNodes_, noIndex_);
        model.setLocks({{.key = "k", .value = "1", .holder = "java-1"}});
        setTime(noon + 10s);
        model.setLocks({{.key = "k", .value = "2", .holder = "java-2"}});
        setTime(noon + 20s);
        model.setLocks({});
        QCOMPARE(textAt(model, "k 0", LocksModel::HolderColumn), "Free");
        const std::vector<Tenure> tenures = model.tenuresOf(*model.find("k 0"), {});
        QCOMPARE(tenures.size(), 2U);
        QVERIFY(tenures[0].holder == "java-1" && tenures[0].from == noon && tenures[0].until == noon + 10s);
        QVERIFY(tenures[1].holder == "java-2" && tenures[1].until == noon + 20s);
        setTime(noon + 21s + lockHistorySpan);
        model.setLocks({});
        QCOMPARE(model.rowCount(), 0);
    }

    void aValueOfAnyBytesIsOneShortLine() {
        LocksModel model(clock_, noJobs_, noNodes_, noIndex_);
        model.setLocks({{.key = "k", .value = "\x1b[2J\n\xff<b>" + QByteArray(1 << 20, 'x')}});
        const QString text = cellAt(model, "k 0", LocksModel::ValueColumn).text;
        QVERIFY(text.startsWith("\\x1b[2J\\n\ufffd<b>xxx"));
        QVERIFY(text.size() < 400);
    }

    void eventsOfALaterVersionStillShow() {
        EventsModel model(clock_);
        const QAbstractItemModelTester tester(&model);
        model.add({{.id = "1", .action = "pause", .target = "*"}, {.id = "2", .action = "teleport"}});
        QCOMPARE(textAt(model, "1", EventsModel::TargetColumn), "Everything");
        QCOMPARE(textAt(model, "2", EventsModel::ActionColumn), "teleport");
    }
};

SOLOCRON_TEST(CellsTest)

} // namespace solocron::ui

#include "cells_test.moc"
