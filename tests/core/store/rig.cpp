#include "core/store/rig.h"

#include "job/files/job_file.h"
#include "support/main/paths.h"

#include <QFile>
#include <QJsonDocument>
#include <QRegularExpression>

namespace solocron::test {
namespace {

/// ARGV: the database to copy, and the one to replace with it.
const QByteArray copyDatabase = R"(
redis.call('SELECT', ARGV[2]) redis.call('FLUSHDB') redis.call('SELECT', ARGV[1])
for _, key in ipairs(redis.call('KEYS', '*')) do redis.call('COPY', key, key, 'DB', ARGV[2]) end)";

store::Claim claimToRun(const JobPtr& due, Instant firing) {
    return {due, firing, {firing, firing, 1}, true, due->schedule.next(firing)};
}

} // namespace

JobPtr defined(const QString& name, const QString& keys, const QString& schedule) {
    return callbackJob(name, keys.contains("after = [") ? QString() : schedule, keys);
}

Task<redis::Reply> RecordingStore::run(const char* name, QByteArrayList arguments, int minReplicas) {
    requests.push_back({name, arguments});
    return Store::run(name, std::move(arguments), minReplicas);
}

Caller::Caller(store::Store& store, const QString& name, std::vector<JobPtr> given)
    : jobs(std::move(given)),
      session(store, store, name,
              {[this](const QString& job, Outcome outcome, const QString&, qint64 count) {
                   passed += QString("%1 %2 %3").arg(job, nameOf(outcome)).arg(count);
               },
               [this](const store::QueuedRun& run) { queued.push_back(run); },
               [this](const QString& job, const QString& error) { failures += job + ' ' + error; }}) {}

JobPtr Caller::job(const QString& name) const {
    return jobs.at(std::ranges::find(jobs, name, &Job::name) - jobs.begin());
}

bool Caller::join(const QStringList& peers) {
    return blockOn(session.join(false, peers));
}

store::Beat Caller::beat(store::NodeRecord::State state) {
    const store::NodeRecord record{.name = session.name(), .labels = labels, .slots = 10, .state = state};
    return blockOn(
        store::beat(&session, {.node = record, .historyLimit = historyLimit, .lastRedefined = "0"}));
}

store::NodeRecord Caller::record() {
    const redis::Command read{{"HGET", session.store().keys().nodes(), holder()}};
    return store::parseNode(session.holder(), blockOn(session.store().redis().call(read)).bytes).value();
}

void Caller::publish() {
    store::JobTable table;
    QString fingerprint = "of";
    for (const JobPtr& each : jobs) {
        table.insert(each->name, each->digest);
        fingerprint += each->name + each->digest;
    }
    const store::JobTable stored = blockOn(store::readTable(&session, session.name()));
    blockOn(store::publish(&session, store::editsBetween(stored, table), record().table, fingerprint));
}

store::OfferReply Caller::offer(const store::Offer& offer) {
    return blockOn(store::offer(&session, {offer})).at(0);
}

void Caller::load(std::vector<JobPtr> given) {
    jobs = std::move(given);
    beat();
    publish();
    for (const JobPtr& each : jobs) {
        offer({each});
    }
}

void Caller::restore(const std::vector<store::Memory>& memories) {
    blockOn(store::restore(&session, memories));
}

void Caller::recover(const QStringList& peers, std::vector<store::Memory> memories, Instant knownFrom) {
    join(peers);
    load(jobs);
    memories.push_back({"done", {}, QByteArray::number(epochMs(knownFrom))});
    restore(memories);
}

std::vector<store::Verdict> Caller::claim(std::vector<store::Claim> claims, int freeSlots) {
    store::ClaimRequest request(claims_, freeSlots, std::move(claims));
    return blockOn(request.send(&session, 0));
}

store::Verdict Caller::claim(const QString& name, Instant firing, int freeSlots) {
    return claim({claimToRun(job(name), firing)}, freeSlots).at(0);
}

store::Grant Caller::start(const QString& name, Instant firing) {
    return claim(name, firing).grants.at(0);
}

std::vector<store::Grant> Caller::startAll(Instant firing) {
    std::vector<store::Claim> claims;
    claims.reserve(jobs.size());
    for (const JobPtr& due : jobs) {
        claims.push_back(claimToRun(due, firing));
    }
    std::vector<store::Grant> grants;
    grants.reserve(jobs.size());
    for (const store::Verdict& verdict : claim(std::move(claims))) {
        grants.push_back(verdict.grants.at(0));
    }
    return grants;
}

store::Verdict Caller::take(const QString& name, int freeSlots) {
    store::ClaimRequest request(claims_, freeSlots, std::vector<JobPtr>{job(name)});
    return blockOn(request.send(&session, 0)).at(0);
}

bool Caller::renew(const store::Grant& grant, bool mayTakeBack) {
    return blockOn(store::renew(&session, {{grant.record, job(grant.run.job)->lease, mayTakeBack}})).at(0);
}

store::Reported Caller::report(const store::Grant& grant, Outcome outcome, const QByteArray& output,
                               std::optional<Instant> endedAt) {
    store::FinishRequest request(finishes_.next());
    const QString reason = outcome == Outcome::Succeeded ? "" : "a \"reason\"";
    const Instant now = blockOn(session.store().time());
    const auto known = std::ranges::find(jobs, grant.run.job, &Job::name);
    store::Ending ending{grant.record,          outcome, reason, 0,
                         endedAt.value_or(now), 0,       output, grant.plainUntil};
    if (printing_.contains(grant.run.id)) {
        ending.printed = std::exchange(ending.wholeOutput, {}).size();
    }
    request.add(known == jobs.end() ? Job() : **known, grant.run.id, ending, {{0, output}});
    return blockOn(request.send(&session)).at(0);
}

std::vector<store::Reported> Caller::succeed(const std::vector<store::Grant>& grants,
                                             const QByteArray& output) {
    store::FinishRequest request(finishes_.next());
    const Instant now = blockOn(session.store().time());
    for (const store::Grant& grant : grants) {
        request.add(*job(grant.run.job), grant.run.id,
                    {grant.record, Outcome::Succeeded, {}, 0, now, 0, output, grant.plainUntil});
    }
    return blockOn(request.send(&session));
}

store::Reported Caller::finish(store::Grant grant, Outcome outcome, const QByteArray& output) {
    const store::Reported reported = report(grant, outcome, output);
    grant.plainUntil.reset();
    return reported == store::Reported::NotPlain ? report(grant, outcome, output) : reported;
}

bool Caller::print(const store::Grant& grant, const store::OutputPieces& pieces) {
    printing_ += grant.run.id;
    return blockOn(store::writeOutput(&session, {{grant.run.id, pieces}})).at(0);
}

void Caller::tidy() {
    beat();
    while (blockOn(store::tidy(&session))) {
    }
}

void Caller::die() {
    blockOn(session.store().run("node/die", {holder()}, 0));
}

Rig::Rig() {
    setTime(first - 1s);
}

void Rig::setTime(Instant time) {
    now_ = time;
    server.setTime(time);
}

Caller& Rig::add(const QString& name, std::vector<JobPtr> jobs) {
    Caller& caller = addNewcomer(name);
    caller.join();
    caller.load(std::move(jobs));
    return caller;
}

Caller& Rig::addNewcomer(const QString& name, std::vector<JobPtr> jobs) {
    return callers_.emplace_back(store, name, std::move(jobs));
}

redis::Reply Rig::call(const QByteArrayList& command) {
    return blockOn(store.redis().call({command}));
}

store::Cursor Rig::cursor(const QString& job) {
    const redis::Reply score = call({"ZSCORE", keys().cursors(), job.toUtf8()});
    return score.isNil() ? store::Cursor() : fromEpochMs(score.number());
}

std::vector<Run> Rig::records(const QString& job) {
    std::vector<Run> runs;
    for (const QByteArray& key : {keys().runs(job), keys().problems(job)}) {
        const redis::Reply stream = call({"XRANGE", key, "-", "+"});
        for (const redis::Reply& entry : stream.items) {
            runs.push_back(store::parseRun(entry[1][1].bytes).value());
        }
    }
    std::ranges::sort(runs, {}, [](const Run& run) { return std::tie(run.scheduledAt, run.id); });
    return runs;
}

QString Rig::outcomes(const QString& job) {
    QStringList names;
    for (const Run& run : records(job)) {
        names += nameOf(run.outcome);
    }
    return names.join(' ');
}

QString Rig::lastOutcome(const QString& job) {
    return QJsonDocument::fromJson(field(job, "last").toUtf8())["outcome"].toString();
}

std::vector<Run> Rig::queued(const QString& job) {
    std::vector<Run> runs;
    const redis::Reply queue = call({"ZRANGE", keys().queue(job), "0", "-1"});
    std::ranges::transform(queue.items, std::back_inserter(runs),
                           [](const redis::Reply& item) { return store::parseRun(item.bytes).value(); });
    return runs;
}

QString Rig::alerts(const QString& job) {
    QStringList names;
    const redis::Reply unsent = call({"LRANGE", keys().unsent(job), "0", "-1"});
    for (const redis::Reply& alert : unsent.items) {
        names += QJsonDocument::fromJson(alert.bytes)["event"].toString();
    }
    return names.join(' ');
}

QStringList Rig::events() {
    QStringList actions;
    const redis::Reply stream = call({"XRANGE", keys().events(), "-", "+"});
    for (const redis::Reply& entry : stream.items) {
        actions += entry[1][1].text();
    }
    return actions;
}

std::vector<Run> Rig::backfill(const QString& job, int count) {
    std::vector<Instant> firings(count);
    std::ranges::generate(firings, [left = count]() mutable { return first - left-- * 10s; });
    return blockOn(operations.backfill(job, firings));
}

QStringList Rig::state() {
    static const QRegularExpression hint(
        "^(changes|plain|probe|wake:|reply:|meta (token|gaps|written_at|\\w+_version) )");
    QFile script(sourcePath("tests/core/store/state.lua"));
    script.open(QIODevice::ReadOnly);
    const redis::Reply reply = call({"EVAL", script.readAll(), "1", keys().meta()});
    QStringList lines;
    for (const redis::Reply& line : reply.items) {
        lines += line.text();
    }
    lines.removeIf([](const QString& line) { return line.contains(hint); });
    return lines;
}

void Rig::save() {
    call({"EVAL", copyDatabase, "0", "0", "1"});
}

void Rig::rollBack() {
    call({"EVAL", copyDatabase, "0", "1", "0"});
}

QString differences(const QStringList& before, const QStringList& after) {
    QString lines;
    for (const QString& line : before == after ? QStringList() : before + after) {
        lines += before.contains(line) == after.contains(line)
                     ? ""
                     : (after.contains(line) ? "+ " : "- ") + line + '\n';
    }
    return lines;
}

QString refusalOf(const std::function<void()>& call) {
    try {
        call();
        return {};
    } catch (const Error& error) {
        return error.message();
    }
}

} // namespace solocron::test
