#include "core/store/scenarios.h"

#include "core/store/demand_scenarios.h"
#include "core/store/group_scenarios.h"
#include "job/files/job_file.h"
#include "store/session/alerts.h"
#include "store/session/examining.h"
#include "store/session/run_figures.h"

namespace solocron::test {
namespace {

Caller& addBusyNode(Rig& rig, const QString& name = "a") {
    const QString notify = "notify = { url = 'http://x.test' }\n";
    return rig.add(
        name, {defined("plain"), defined("split", "shards = 2\nlease = '2s'"),
               defined("job", notify + "retries = 1\nrerun_lost = true\nlease = '2s'\noverlap = 'replace'"),
               defined("late", notify + "overdue_after = '4s'\nmax_late = '1s'"),
               defined("next", "after = ['job']\noverlap = 'queue'")});
}

store::Grant startFirst(Rig& rig, Caller& node, const QString& job = "job") {
    rig.setTime(Rig::first);
    return node.start(job, Rig::first);
}

/// Has `node` go on with its heartbeats until the others are about to count as silent.
void outlive(Rig& rig, Caller& node) {
    for (int second = 0; second < 3; ++second) {
        rig.advance(1s);
        node.beat();
    }
    rig.advance(2s);
}

void claimOfEveryKind(Rig& rig) {
    Caller& a = addBusyNode(rig);
    a.finish(startFirst(rig, a, "plain"));
    rig.advance(10s);
    std::vector<store::Claim> claims;
    for (const char* name : {"plain", "split", "job", "late"}) {
        const Instant at = *rig.cursor(name);
        claims.push_back({a.job(name), at, {at, at, 1}, true, at + 10s});
    }
    a.beat();
    rig.save();
    a.claim(claims);
}

void takeShards(Rig& rig) {
    Caller& a = addBusyNode(rig);
    rig.trigger("split");
    rig.save();
    a.take("split");
}

template <Outcome outcome>
void finishAs(Rig& rig) {
    Caller& a = addBusyNode(rig);
    const store::Grant grant = startFirst(rig, a);
    rig.save();
    a.finish(grant, outcome, "printed");
}

void finishLate(Rig& rig) {
    Caller& a = addBusyNode(rig);
    const store::Grant grant = startFirst(rig, a);
    a.die();
    rig.save();
    a.finish(grant, Outcome::Failed);
}

/// Its jobs are known to be plain, and are due again.
Caller& addPlainNode(Rig& rig) {
    Caller& a = rig.add("a", {defined("one"), defined("two"), defined("three")});
    rig.setTime(Rig::first);
    a.succeed(a.startAll(Rig::first), {});
    rig.advance(10s);
    return a;
}

void claimPlainly(Rig& rig) {
    Caller& a = addPlainNode(rig);
    rig.save();
    a.startAll(rig.now());
}

void succeedPlainly(Rig& rig) {
    Caller& a = addPlainNode(rig);
    const std::vector<store::Grant> grants = a.startAll(rig.now());
    rig.save();
    a.succeed(grants, {});
}

void succeedWithOutput(Rig& rig) {
    Caller& a =
        rig.add("a", {defined("usual", "keep_runs = 1\nnotify.url = 'http://a'\noverdue_after = '1m'")});
    a.finish(startFirst(rig, a, "usual"), Outcome::Succeeded, "older");
    rig.advance(10s);
    const store::Grant grant = a.start("usual", rig.now());
    rig.save();
    a.finish(grant, Outcome::Succeeded, "newer");
}

void takeLeaseBack(Rig& rig) {
    Caller& a = addBusyNode(rig);
    Caller& b = addBusyNode(rig, "b");
    const store::Grant grant = startFirst(rig, a);
    outlive(rig, b);
    b.beat();
    rig.save();
    a.renew(grant, true);
}

void writeOutputSoFar(Rig& rig) {
    Caller& a = addBusyNode(rig);
    const store::Grant grant = startFirst(rig, a);
    a.print(grant, {{0, "head"}, {4, QByteArray(70'000, 'a'), 4}, {70'004, "more", 4}});
    rig.save();
    a.print(grant, {{70'008, "so far", 70'006}});
}

void reportProgress(Rig& rig) {
    Caller& a = addBusyNode(rig);
    const store::Grant grant = startFirst(rig, a);
    rig.save();
    blockOn(store::writeProgress(&a.session, {{grant.run.id, {3, 10, "uploading"}}}));
}

void sweepAnother(Rig& rig) {
    Caller& a = addBusyNode(rig);
    Caller& b = addBusyNode(rig, "b");
    startFirst(rig, a);
    outlive(rig, b);
    rig.save();
    b.beat();
}

void dieWithARun(Rig& rig) {
    Caller& a = addBusyNode(rig);
    startFirst(rig, a);
    rig.save();
    a.die();
}

void joinAfterRestart(Rig& rig) {
    Caller& a = addBusyNode(rig);
    rig.call({"HSET", rig.keys().meta(), "server", "another"});
    rig.save();
    a.join({"peer"});
}

void restoreAfterRollback(Rig& rig) {
    Caller& a = addBusyNode(rig);
    rig.trigger("split");
    rig.save();
    const std::vector<store::Grant> shards = a.take("split").grants;
    rig.rollBack();
    a.join();
    rig.save();
    a.restore({{"held", "split", shards.at(0).record},
               {"taken", "split", shards.at(1).record},
               {"pause", "job", R"({"from":1,"changed_at":1})"},
               {"drained"},
               {"done", {}, "1"}});
}

void requeueAfterWipe(Rig& rig) {
    Caller& a = addBusyNode(rig);
    rig.setTime(Rig::first);
    a.claim("split", Rig::first);
    rig.call({"FLUSHDB"});
    a.recover();
    rig.save();
    blockOn(store::requeue(&a.session, a.queued));
}

void offerAChange(Rig& rig) {
    Caller& a = addBusyNode(rig);
    rig.setTime(Rig::first);
    rig.save();
    a.offer({callbackJob("job", "@every 1m", "after = ['plain']\nshards = 3\nkeep_runs = 1")});
}

void publishNothing(Rig& rig) {
    Caller& a = addBusyNode(rig);
    rig.backfill("job", 2);
    a.jobs.clear();
    rig.save();
    a.publish();
}

void publishARollback(Rig& rig) {
    Caller& a = rig.add("a", {defined("job")});
    a.load({defined("job", "retries = 1")});
    a.jobs = {defined("job")};
    rig.save();
    a.publish();
}

void offerAParkedJob(Rig& rig) {
    Caller& a = rig.add("a", {defined("job")});
    a.load({});
    rig.save();
    a.offer({defined("job")});
}

/// For the step of tidying that is next once the node has dropped its jobs, this long ago.
std::function<void(Rig&)> tidyingAfter(Duration length, bool isParkingOver) {
    return [=](Rig& rig) {
        Caller& a = addBusyNode(rig);
        a.finish(startFirst(rig, a), Outcome::Failed, "printed");
        a.load({});
        rig.advance(isParkingOver ? 1min : 0min);
        a.tidy();
        rig.advance(length);
        a.beat();
        rig.call({"HSET", rig.keys().meta(), "strays_at", "9000000000000"});
        rig.save();
        blockOn(store::tidy(&a.session));
    };
}

void tidyAfterANode(Rig& rig) {
    addBusyNode(rig);
    Caller& b = rig.add("b", {defined("plain")});
    outlive(rig, b);
    b.beat();
    rig.advance(25h);
    b.beat();
    rig.call({"HSET", rig.keys().meta(), "strays_at", "9000000000000"});
    rig.save();
    blockOn(store::tidy(&b.session));
}

void forgetANode(Rig& rig) {
    startFirst(rig, addBusyNode(rig));
    rig.advance(1min);
    rig.save();
    blockOn(rig.operations.forgetNode("a"));
}

void deliverAnAlert(Rig& rig) {
    Caller& a = addBusyNode(rig);
    a.finish(startFirst(rig, a, "late"), Outcome::Failed);
    rig.trigger("late");
    a.finish(a.take("late").grants.at(0));
    const store::Alert alert = blockOn(store::exchangeAlerts(&a.session, {})).alerts.at(0);
    rig.save();
    blockOn(store::exchangeAlerts(&a.session, {.reports = {{alert, {store::Attempt::Result::Refused}}}}));
}

void handOutSuspects(Rig& rig) {
    Caller& a = addBusyNode(rig);
    rig.save();
    blockOn(store::examine(&a.session, {.wanted = 100}));
}

void takeVerdicts(Rig& rig) {
    Caller& a = addBusyNode(rig);
    const store::Suspects suspects = blockOn(store::examine(&a.session, {.wanted = 100}));
    rig.advance(6s);
    a.beat();
    rig.save();
    blockOn(store::examine(&a.session, {.givenAt = suspects.givenAt,
                                        .verdicts = {{"job", Health::Stuck, "it hangs"}, {"plain"}}}));
}

void forgetAJob(Rig& rig) {
    Caller& a = addBusyNode(rig);
    a.finish(startFirst(rig, a), Outcome::Failed, "printed");
    a.beat(store::NodeRecord::State::Stopped);
    rig.save();
    blockOn(rig.operations.forget("job"));
}

/// For an operator's request, with a run of `job` going, a backfill queued and `late` paused.
std::function<void(Rig&)> operating(const std::function<void(Rig&)>& act) {
    return [act](Rig& rig) {
        startFirst(rig, addBusyNode(rig));
        rig.backfill("job", 2);
        blockOn(rig.operations.pause({"late"}, {}, ""));
        rig.save();
        act(rig);
    };
}

} // namespace

const std::vector<Scenario>& scenarios() {
    static const std::vector<Scenario> all{
        {"node/claim", "", claimOfEveryKind},
        {"node/claim", "of plain jobs", claimPlainly},
        {"node/take", "", takeShards},
        {"node/finish", "a success", finishAs<Outcome::Succeeded>},
        {"node/finish", "a failure", finishAs<Outcome::Failed>},
        {"node/finish", "a run that never began", finishAs<Outcome::Missed>},
        {"node/finish", "a late report", finishLate},
        {"node/succeed", "", succeedPlainly},
        {"node/succeed", "with output", succeedWithOutput},
        {"node/renew", "", takeLeaseBack},
        {"node/output", "", writeOutputSoFar},
        {"node/progress", "", reportProgress},
        {"node/beat", "", sweepAnother},
        {"node/die", "", dieWithARun},
        {"node/join", "", joinAfterRestart},
        {"node/restore", "", restoreAfterRollback},
        {"node/requeue", "", requeueAfterWipe},
        {"node/offer", "", offerAChange},
        {"node/offer", "a parked job", offerAParkedJob},
        {"node/publish", "nothing", publishNothing},
        {"node/publish", "a rollback", publishARollback},
        {"node/tidy", "after a node", tidyAfterANode},
        {"node/tidy", "ends parking", tidyingAfter(1min, false)},
        {"node/tidy", "deletes jobs", tidyingAfter(31 * 24h, true)},
        {"node/examine", "suspects", handOutSuspects},
        {"node/examine", "verdicts", takeVerdicts},
        {"operator/forget_node", "", forgetANode},
        {"node/alert", "", deliverAnAlert},
        {"operator/forget", "", forgetAJob},
        {"operator/trigger", "", operating([](Rig& rig) { rig.trigger("job"); })},
        {"operator/demand", "", demandOfEveryKind},
        {"operator/cancel_key", "", cancelADelayedRunByKey},
        {"operator/rerun", "", rerunAPart},
        {"node/take", "delayed runs", takeDelayedRuns},
        {"node/take", "a place in a group", takeAPlace},
        {"node/finish", "a place in a group", freeAPlace},
        {"node/offer", "another group", joinAGroup},
        {"operator/backfill", "", operating([](Rig& rig) { rig.backfill("split", 2); })},
        {"operator/cancel", "", operating([](Rig& rig) { blockOn(rig.operations.cancel("job", {})); })},
        {"operator/pause", "",
         operating([](Rig& rig) { blockOn(rig.operations.pause({"job", "*"}, 1h, "")); })},
        {"operator/resume", "", operating([](Rig& rig) { blockOn(rig.operations.resume({"late"})); })},
        {"operator/drain", "", operating([](Rig& rig) { blockOn(rig.operations.setDrained("a", true)); })},
        {"operator/note", "", operating([](Rig& rig) { blockOn(rig.operations.note("unlock", "key", "")); })},
    };
    return all;
}

} // namespace solocron::test
