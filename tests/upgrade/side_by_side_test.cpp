#include "app/cli/terminal.h"
#include "core/node/audits.h"

#include <set>

namespace solocron::test {

/// The last release's nodes share a namespace with today's, through a rolling upgrade and a downgrade.
class SideBySideTest : public QObject {
    Q_OBJECT

    static constexpr Duration period = 500ms;
    static inline const QStringList scheduledJobs{"plain", "split", "flaky", "locked", "rival", "paused"};

    std::unique_ptr<Cluster> cluster_;
    /// What Redis held at the moment of the FLUSHALL: final, queued and running records.
    std::vector<Run> flushed_;
    size_t triggers_ = 0;

    /// Holds a file lock for a moment, so that the kernel is the witness of any overlap.
    static QString alone(const QString& file = "$SOLOCRON_JOB$SOLOCRON_SHARD") {
        return noteStart + "; flock -n $DIR/" + file +
               ".lock sleep 0.1 || echo $SOLOCRON_JOB >> $DIR/overlaps";
    }

    static QString jobs() {
        const QString often = QString("schedule = '@every %1ms'\n").arg(period.count());
        const QString lock = "lock = { key = 'shared' }";
        return "[defaults]\nkeep_runs = 10000\n" + job("plain", often, alone()) +
               job("split", often + "shards = 3", alone()) +
               job("flaky", often + "retries = 1\nretry_delay = '50ms'",
                   alone() + "; [ $SOLOCRON_ATTEMPT = 2 ]") +
               job("then", "after = ['split']\noverlap = 'queue'", alone()) +
               job("locked", often + lock, alone("shared")) + job("rival", often + lock, alone("shared")) +
               job("paused", often, alone()) + job("manual", "", alone());
    }

    Result run(const QString& program, const QString& line) {
        return Invocation(cluster_->url(), QProcess::splitCommand(line), program).finish();
    }

    /// Waits until each node and job has had new runs, and triggers a run from each release's command line.
    void letAllWork() {
        for (const char* name : {"a", "b", "c"}) {
            const NodeProcess& node = cluster_->node(name);
            const qsizetype before = node.log().count("run started");
            await(node.name() + " to start a run", [&] { return node.log().count("run started") > before; });
        }
        awaitMoreStarts(*cluster_, {"plain", "split", "flaky", "then"}, 3);
        for (const QString& program : {lastReleaseProgram(), programPath("solocron")}) {
            if (!run(program, "trigger manual --wait").gave(0, "succeeded") ||
                run(program, "jobs --json").item("name", "paused").value("state") != "paused") {
                throw Error(program + " cannot trigger a run, or does not see the pause");
            }
            ++triggers_;
        }
    }

    void replace(const QString& name, const QString& program) {
        if (cluster_->node(name).stop() != 0) {
            throw Error(name + " did not stop cleanly");
        }
        cluster_->startNode(name, {.program = program});
        letAllWork();
    }

    /// Copies the records and deletes everything in one step.
    void flush() {
        const redis::Reply records = cluster_->redis().call({"EVAL", R"lua(
            local records = {}
            for _, key in ipairs(redis.call('KEYS', '*')) do
                local kind, found = string.match(key, '}:(%a+):'), {}
                if kind == 'queue' then
                    found = redis.call('ZRANGE', key, 0, -1)
                elseif kind == 'running' then
                    found = redis.call('HVALS', key)
                elseif kind == 'runs' or kind == 'problems' then
                    for i, entry in ipairs(redis.call('XRANGE', key, '-', '+')) do found[i] = entry[2][2] end
                end
                for _, record in ipairs(found) do table.insert(records, record) end
            end
            redis.call('FLUSHALL')
            return records)lua",
                                                             "0"});
        for (const redis::Reply& record : records.items) {
            flushed_.push_back(store::parseRun(record.bytes).value());
        }
        for (const char* name : {"a", "b", "c"}) {
            await("the nodes to recover",
                  [&] { return cluster_->node(name).log().contains("put back this node's"); });
        }
    }

    /// The job's records from before and after the FLUSHALL. Those that were open then count, since the last
    /// release's nodes do not put back queued runs.
    std::vector<Run> allRecords(const QString& job) {
        std::vector<Run> runs = cluster_->records(job);
        std::ranges::copy(cluster_->queued(job), std::back_inserter(runs));
        std::ranges::copy_if(flushed_, std::back_inserter(runs),
                             [&](const Run& run) { return run.job == job; });
        return runs;
    }

    /// Empty if each part of each firing, from the first to the last, has a record.
    QString firingWithNoRecord(const QString& job, size_t parts) {
        std::map<Instant, std::set<QString>> recorded;
        for (const Run& run : allRecords(job)) {
            for (qint64 i = 0; i < run.count; ++i) {
                recorded[run.scheduledAt + i * period].insert(run.part);
            }
        }
        if (recorded.empty()) {
            return job + " has no records";
        }
        for (Instant at = recorded.begin()->first; at <= recorded.rbegin()->first; at += period) {
            // A record with no part stands for the whole firing.
            if (!recorded[at].contains(QString()) && recorded[at].size() != parts) {
                return job + " lacks a record for " + formatScheduled(at);
            }
        }
        return {};
    }

    /// Empty if each run that started has a record.
    QString startWithNoRecord(const QString& job) {
        const std::vector<Run> runs = allRecords(job);
        for (const Start& start : starts(*cluster_, job)) {
            if (std::ranges::count(runs, std::optional(start.token), &Run::fencingToken) == 0) {
                return job + " lacks the record of its run for " + start.scheduledAt;
            }
        }
        return {};
    }

    /// Empty if each failed first attempt has a record of its second.
    QString failureWithNoRetry() {
        const std::vector<Run> runs = allRecords("flaky");
        for (const Run& run : runs) {
            const auto isItsRetry = [&](const Run& other) {
                return other.scheduledAt == run.scheduledAt && other.attempt == 2;
            };
            if (run.outcome == Outcome::Failed && std::ranges::none_of(runs, isItsRetry)) {
                return "no retry for " + formatScheduled(run.scheduledAt);
            }
        }
        return {};
    }

private Q_SLOTS:
    void cleanup() { cluster_.reset(); }

    void nothingStartsTwiceOverlapsOrGoesUnrecorded() {
        const QString last = lastReleaseProgram();
        const QString today = programPath("solocron");
        if (last.isEmpty()) {
            QSKIP(noLastRelease);
        }
        cluster_ = std::make_unique<Cluster>(jobs());
        cluster_->startNodes(3, {.program = last});
        QVERIFY(run(last, "pause paused").gave(0));
        const Instant pausedAt = cluster_->now();
        letAllWork();

        replace("a", today);
        replace("b", today);
        flush();
        letAllWork();
        replace("c", today);
        // The last release must also honour a pause that today's wrote.
        QVERIFY(run(today, "pause paused --reason downgrade").gave(0));
        for (const char* name : {"a", "b", "c"}) {
            replace(name, last);
        }
        cluster_->stopNodes();

        QCOMPARE(cluster_->lines("overlaps"), QStringList());
        for (const QString& name : scheduledJobs + QStringList{"then", "manual"}) {
            QCOMPARE(repeatedAttempt(*cluster_, name), "");
            QCOMPARE(startWithNoRecord(name), "");
        }
        for (const QString& name : scheduledJobs) {
            QCOMPARE(firingWithNoRecord(name, name == "split" ? 3 : 1), "");
        }
        QCOMPARE(failureWithNoRetry(), "");
        QCOMPARE(repeatedStart(*cluster_, "plain"), "");
        QCOMPARE(starts(*cluster_, "manual").size(), triggers_);
        QVERIFY(starts(*cluster_, "locked").size() + starts(*cluster_, "rival").size() > 0);
        for (const Start& start : starts(*cluster_, "paused")) {
            QCOMPARE_LE(start.token / 1000, epochMs(pausedAt));
        }
    }

    void outputStaysWhereTheLastReleaseFindsItWhileItsNodeIsLeft() {
        const QString last = lastReleaseProgram();
        if (last.isEmpty()) {
            QSKIP(noLastRelease);
        }
        const QString keys = "schedule = '@every 500ms'\nkeep_runs = 1000";
        cluster_ = std::make_unique<Cluster>(job("prints", keys, "echo printed by $SOLOCRON_RUN_ID"));
        cluster_->write("none.toml", job("other", "", "true"));
        cluster_->startNode("old", {.jobs = "none.toml", .program = last});
        cluster_->startNode("new");
        const auto laterSuccess = [&] {
            const size_t earlier = cluster_->records("prints", Outcome::Succeeded).size();
            return cluster_->awaitRecords("prints", Outcome::Succeeded, earlier + 3).back().id;
        };
        const QString beside = laterSuccess();
        QVERIFY(run(last, "logs prints --run " + beside).gave(0, "printed by " + beside));

        QCOMPARE(cluster_->node("old").stop(), 0);
        cluster_->awaitHeartbeats({"new"}, period);
        const QString alone = laterSuccess();
        QVERIFY(run(last, "runs prints --json").gave(0, alone));
        for (const QString& id : {beside, alone}) {
            QVERIFY(run(programPath("solocron"), "logs prints --run " + id).gave(0, "printed by " + id));
        }
    }
};

SOLOCRON_TEST(SideBySideTest)

} // namespace solocron::test

#include "side_by_side_test.moc"
