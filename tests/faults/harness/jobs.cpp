#include "faults/harness/jobs.h"

#include "support/main/paths.h"

namespace solocron::faults {
namespace {

std::vector<JobSpec> policyJobs() {
    const QString all = "catch_up = 'all'\n";
    const QString queue = "overlap = 'queue'\n";
    return {
        {.name = "long", .period = 1s, .length = 3s, .lease = 2s},
        {.name = "longer", .period = 1s, .length = 7s, .lease = 10s},
        {.name = "stubborn", .period = 500ms, .length = 6s, .lease = 2s, .ignoresTerm = true},
        {.name = "stubborn-shards",
         .period = 1s,
         .length = 5s,
         .lease = 2s,
         .shards = 3,
         .ignoresTerm = true},
        {.name = "lock-a", .period = 700ms, .length = 400ms, .lease = 3s, .lock = "ab"},
        {.name = "lock-b",
         .period = 1100ms,
         .length = 2500ms,
         .lease = 2s,
         .lock = "ab",
         .ignoresTerm = true},
        {.name = "queue", .period = 600ms, .length = 900ms, .lease = 3s, .keys = queue},
        {.name = "replace",
         .period = 1500ms,
         .length = 2s,
         .lease = 3s,
         .keys = "overlap = 'replace'\nkill_after = '300ms'\n",
         .ignoresTerm = true},
        {.name = "allow", .period = 600ms, .length = 1s, .lease = 3s, .mayOverlap = true},
        {.name = "catch-all", .period = 400ms, .length = 50ms, .lease = 3s, .keys = all},
        {.name = "catch-some", .period = 500ms, .lease = 3s, .keys = all + "max_late = '2s'\n"},
        {.name = "retry", .period = 1300ms, .length = 50ms, .lease = 3s, .failures = 2},
        {.name = "rerun", .period = 2s, .length = 1500ms, .lease = 2s, .rerunsLost = true},
        {.name = "shards", .period = 1200ms, .length = 200ms, .lease = 3s, .shards = 3},
        {.name = "everywhere",
         .period = 1400ms,
         .length = 100ms,
         .keys = "max_late = '4s'\n",
         .onAllNodes = true},
        {.name = "leader", .period = 900ms, .length = 50ms, .lease = 3s},
        {.name = "follower", .length = 100ms, .lease = 3s, .keys = queue, .leader = "leader"},
        {.name = "neighbour", .keys = "max_late = '4s'\n", .leader = "leader", .sameNode = true},
        {.name = "paused", .period = 300ms, .isPausedAtTimes = true},
        {.name = "paused-catch-all", .period = 450ms, .keys = all, .isPausedAtTimes = true},
        {.name = "triggered", .length = 600ms, .lease = 3s},
        {.name = "triggered-queue", .length = 600ms, .lease = 3s, .keys = queue},
    };
}

QString exclusionOf(const JobSpec& job) {
    if (job.mayOverlap) {
        return "-";
    }
    return job.lock.isEmpty() ? job.name + (job.onAllNodes ? "@" : "") : job.lock;
}

QString tableOf(const JobSpec& job) {
    QString text = QString("[jobs.%1]\ncommand = ['%2', '%3', '%4', '%5', '%6']\nlease = '%7ms'\n")
                       .arg(job.name, test::programPath("solocron-witness"), exclusionOf(job))
                       .arg(job.length.count())
                       .arg(job.failures)
                       .arg(job.ignoresTerm ? "ignores" : "obeys")
                       .arg(job.lease.count());
    const auto addIf = [&](bool applies, const QString& lines) { text += applies ? lines + '\n' : ""; };
    addIf(job.period > 0ms, QString("schedule = '@every %1ms'").arg(job.period.count()));
    // The hash tag keeps the key on the server that the faults hit.
    addIf(!job.lock.isEmpty(), "lock = { key = '{default}" + job.lock + "' }");
    addIf(!job.leader.isEmpty(), "after = ['" + job.leader + "']");
    addIf(job.shards > 1, QString("shards = %1").arg(job.shards));
    addIf(job.failures > 0, QString("retries = %1\nretry_delay = '150ms'").arg(job.failures));
    addIf(job.mayOverlap, "overlap = 'allow'");
    addIf(job.onAllNodes, "run_on = 'all'");
    addIf(job.rerunsLost, "rerun_lost = true");
    addIf(job.sameNode, "same_node = true");
    return text + job.keys;
}

} // namespace

std::vector<JobSpec> catalogue(int count) {
    std::vector<JobSpec> jobs = policyJobs();
    for (int i = int(jobs.size()); i < count; ++i) {
        jobs.push_back({.name = QString("plain-%1").arg(i),
                        .period = 900ms + Duration(i * 7 % 200),
                        .lease = i % 3 == 0 ? 8s : 3s,
                        .keys = i % 2 == 0 ? "catch_up = 'all'\n" : ""});
    }
    return jobs;
}

QString jobFile(const std::vector<JobSpec>& jobs, int version) {
    QString text = "[defaults]\nkeep_runs = 10000\n";
    for (int i = 0; i < std::ssize(jobs); ++i) {
        text +=
            '\n' + tableOf(jobs[i]) + QString("description = 'version %1'\n").arg(i % 3 == 1 ? version : 0);
    }
    return text;
}

} // namespace solocron::faults
