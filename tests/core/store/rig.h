#pragma once

#include "store/operations.h"
#include "store/session/claims.h"
#include "store/session/job_tables.h"
#include "store/session/presence.h"
#include "store/session/queued_runs.h"
#include "store/session/reports.h"
#include "support/main/suite.h"
#include "support/servers/redis_server.h"

#include <list>

/// What the tests of the scripts share.
namespace solocron::test {

/// A job that fires every 10 s unless `keys`, which are TOML lines, have `after`.
JobPtr defined(const QString& name, const QString& keys = {}, const QString& schedule = "@every 10s");

/// A store that notes what it sends.
class RecordingStore : public store::Store {
public:
    struct Request {
        QByteArray script;
        QByteArrayList arguments;
    };

    using Store::Store;
    Task<redis::Reply> run(const char* name, QByteArrayList arguments, int minReplicas) override;

    std::vector<Request> requests;
};

/// Makes a node's calls, one at a time and only when the test says so.
class Caller {
public:
    Caller(store::Store& store, const QString& name, std::vector<JobPtr> jobs);
    Q_DISABLE_COPY_MOVE(Caller)

    JobPtr job(const QString& name) const;
    QByteArray holder() const { return session.holder().toUtf8(); }

    /// True while recovery holds claims.
    bool join(const QStringList& peers = {});
    store::Beat beat(store::NodeRecord::State state = store::NodeRecord::State::Up);
    store::NodeRecord record();
    void publish();
    store::OfferReply offer(const store::Offer& offer);
    /// Makes these its jobs, publishes and offers them.
    void load(std::vector<JobPtr> given);
    void restore(const std::vector<store::Memory>& memories);
    /// After a loss of data: joins, puts back its jobs and these memories, and reports back.
    void recover(const QStringList& peers = {}, std::vector<store::Memory> memories = {},
                 Instant knownFrom = {});

    std::vector<store::Verdict> claim(std::vector<store::Claim> claims, int freeSlots = 10);
    /// Claims the job's firing at this time, to run it.
    store::Verdict claim(const QString& name, Instant firing, int freeSlots = 10);
    /// The same, where it must start.
    store::Grant start(const QString& name, Instant firing);
    /// The firings of all its jobs at this time, with one call.
    std::vector<store::Grant> startAll(Instant firing);
    store::Verdict take(const QString& name, int freeSlots = 10);
    bool renew(const store::Grant& grant, bool mayTakeBack = false);
    /// One call, which is node/succeed.lua where a node would use it. By default the run ends now.
    store::Reported report(const store::Grant& grant, Outcome outcome, const QByteArray& output = {},
                           std::optional<Instant> endedAt = {});
    /// One call of node/succeed.lua for all of them.
    std::vector<store::Reported> succeed(const std::vector<store::Grant>& grants, const QByteArray& output);
    /// As many calls as it takes.
    store::Reported finish(store::Grant grant, Outcome outcome = Outcome::Succeeded,
                           const QByteArray& output = {});
    /// True if Redis has it.
    bool print(const store::Grant& grant, const store::OutputPieces& pieces);
    /// Steps of node/tidy.lua, until none is left.
    void tidy();
    void die();

    std::vector<JobPtr> jobs;
    TextMap labels;
    qint64 historyLimit = 1 << 30;
    /// The notices that it has had.
    QStringList passed;
    std::vector<store::QueuedRun> queued;
    QStringList failures;
    store::NodeSession session;

private:
    store::RequestSeries claims_{session, "claim"};
    store::RequestSeries finishes_{session, "finish"};
    /// The runs of whose output Redis may have a part.
    QStringList printing_;
};

/// A real Redis whose clock stands still until the test moves it. It begins 1 s before `first`.
class Rig {
public:
    /// The first firing of a job that `defined` makes.
    static constexpr Instant first = fromEpochMs(1'800'000'000'000);

    Rig();

    Instant now() const { return now_; }
    void setTime(Instant time);
    void advance(Duration length) { setTime(now_ + length); }

    /// A node that has joined, and whose jobs Redis has.
    Caller& add(const QString& name, std::vector<JobPtr> jobs);
    /// One that has not joined.
    Caller& addNewcomer(const QString& name, std::vector<JobPtr> jobs = {});

    const store::Keys& keys() const { return store.keys(); }
    redis::Reply call(const QByteArrayList& command);
    QString field(const QString& job, const char* name) {
        return call({"HGET", keys().job(job), name}).text();
    }
    bool exists(const QByteArray& key) { return call({"EXISTS", key}).number() == 1; }
    store::Cursor cursor(const QString& job);

    /// The job's final records, by scheduled time and id.
    std::vector<Run> records(const QString& job);
    /// Their outcomes, as "failed succeeded".
    QString outcomes(const QString& job);
    QString lastOutcome(const QString& job);
    std::vector<Run> queued(const QString& job);
    /// The events of the job's unsent alerts, as "lost recovered".
    QString alerts(const QString& job);
    /// The actions in `events`.
    QStringList events();
    Run trigger(const QString& job, bool force = false) {
        return blockOn(operations.trigger(job, force)).at(0);
    }
    /// Of the `count` firings before `first`.
    std::vector<Run> backfill(const QString& job, int count);

    /// The lines of state.lua, less hints and counters, which change nothing that happens.
    QStringList state();
    /// Copies the data aside, and brings that copy back as a rollback would.
    void save();
    void rollBack();

    RedisServer server{{.settableClock = true}};
    RecordingStore store{server.settings(), "default"};
    store::Operations operations{store, "tester"};

private:
    Instant now_;
    std::list<Caller> callers_;
};

/// The lines that only one of them has, each after - or +.
QString differences(const QStringList& before, const QStringList& after);

/// The message of the Error that the call throws; empty if it throws none.
QString refusalOf(const std::function<void()>& call);

} // namespace solocron::test
