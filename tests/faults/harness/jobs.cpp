#include "faults/harness/jobs.h"

#include "support/main/paths.h"

#include <array>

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
        {.name = "keyed", .length = 300ms, .lease = 3s, .mayOverlap = true, .isKeyed = true},
        {.name = "keyed-retry", .length = 50ms, .lease = 3s, .failures = 1, .isKeyed = true},
        {.name = "retry-later", .period = 2100ms, .lease = 3s, .retryDelay = 5s, .failures = 1},
        {.name = "changing", .period = 600ms, .length = 2500ms, .lease = 3s, .changesParts = true},
        {.name = "changing-retry",
         .period = 1700ms,
         .length = 600ms,
         .lease = 3s,
         .failures = 1,
         .changesParts = true},
        {.name = "request-long", .period = 1s, .length = 3s, .lease = 2s, .action = Action::Request},
        {.name = "request-retry", .period = 1300ms, .lease = 3s, .failures = 1, .action = Action::Request},
        {.name = "callback-long", .period = 1s, .length = 3s, .lease = 2s, .action = Action::Callback},
        {.name = "callback-retry", .period = 1300ms, .lease = 3s, .failures = 1, .action = Action::Callback},
        {.name = "group-long",
         .period = 1100ms,
         .length = 2500ms,
         .lease = 2s,
         .groupLimit = 2,
         .ignoresTerm = true},
        {.name = "group-shards",
         .period = 1300ms,
         .length = 300ms,
         .lease = 3s,
         .groupLimit = 2,
         .shards = 3},
        {.name = "group-retry",
         .period = 900ms,
         .length = 200ms,
         .lease = 3s,
         .groupLimit = 2,
         .failures = 1},
    };
}

/// The job as a generation defines it.
JobSpec reshaped(JobSpec job, int generation) {
    // Every kind of parts comes both before and after most others.
    static const QStringList shapes{"one", "2",       "all", "one",   "allow", "3",
                                    "2",   "replace", "all", "allow", "queue", "3"};
    const QString& shape = shapes[generation % shapes.size()];
    job.shards = std::max(shape.toInt(), 1);
    job.onAllNodes = shape == "all";
    job.mayOverlap = shape == "allow";
    job.keys += "max_late = '4s'\n";
    job.keys += shape == "replace" || shape == "queue" ? "overlap = '" + shape + "'\n" : "";
    return job;
}

/// See testimony.h.
QString exclusionOf(const JobSpec& job) {
    if (job.groupLimit > 0) {
        return "#group";
    }
    const QString name = job.lock.isEmpty() ? job.name + (job.onAllNodes ? "@" : "") : job.lock;
    return (job.mayOverlap ? "-" : "") + (job.changesParts ? "*" : name);
}

QString actionOf(const JobSpec& job, quint16 httpPort) {
    if (job.action == Action::Request) {
        return QString("http = { url = 'http://127.0.0.1:%1/', headers = { Witness-Life = '${WITNESS_LIFE}' "
                       "} }\n")
            .arg(httpPort);
    }
    return QString("command = ['%1', '%2', '%3', '%4', '%5']\n")
        .arg(test::programPath("solocron-witness"), exclusionOf(job))
        .arg(job.length.count())
        .arg(job.failures)
        .arg(job.ignoresTerm ? "ignores" : "obeys");
}

QString scheduleOf(const JobSpec& job) {
    return QString("@every %1ms").arg(job.period.count());
}

/// All but its schedule and what it runs.
QString keysOf(const JobSpec& job) {
    QString text = QString("keep_runs = 10000\nlease = '%1ms'\n").arg(job.lease.count());
    const auto addIf = [&](bool applies, const QString& lines) { text += applies ? lines + '\n' : ""; };
    // The hash tag keeps the key on the server that the faults hit.
    addIf(!job.lock.isEmpty(), "lock = { key = '{default}" + job.lock + "' }");
    addIf(job.groupLimit > 0, QString("group = { name = 'group', limit = %1 }").arg(job.groupLimit));
    addIf(!job.leader.isEmpty(), "after = ['" + job.leader + "']");
    addIf(job.shards > 1, QString("shards = %1").arg(job.shards));
    addIf(job.failures > 0,
          QString("retries = %1\nretry_delay = '%2ms'").arg(job.failures).arg(job.retryDelay.count()));
    addIf(job.mayOverlap, "overlap = 'allow'");
    addIf(job.onAllNodes, "run_on = 'all'");
    addIf(job.rerunsLost, "rerun_lost = true");
    addIf(job.sameNode, "same_node = true");
    return text + job.keys;
}

} // namespace

std::vector<JobSpec> catalogue(int count, bool withCallbacks, bool forLastRelease) {
    constexpr std::array actions{Action::Command, Action::Request, Action::Callback, Action::Command,
                                 Action::Callback};
    std::vector<JobSpec> jobs = policyJobs();
    std::erase_if(jobs, [&](const JobSpec& job) { return forLastRelease && job.groupLimit > 0; });
    for (int i = int(jobs.size()); i < count; ++i) {
        jobs.push_back({.name = QString("plain-%1").arg(i),
                        .period = 900ms + Duration(i * 7 % 200),
                        .lease = i % 3 == 0 ? 8s : 3s,
                        .keys = i % 2 == 0 ? "catch_up = 'all'\n" : "",
                        .action = actions[i % actions.size()]});
    }
    std::erase_if(jobs, [&](const JobSpec& job) { return job.action == Action::Callback && !withCallbacks; });
    for (size_t i = 1; i < jobs.size(); i += 3) {
        jobs[i].isReworded = true;
    }
    return jobs;
}

QString jobFile(const std::vector<JobSpec>& jobs, Edition edition, quint16 httpPort) {
    QString text;
    for (const JobSpec& spec : jobs) {
        if (spec.action == Action::Callback) {
            continue;
        }
        const JobSpec job = spec.changesParts ? reshaped(spec, edition.generation) : spec;
        const int version = job.isReworded ? edition.version : 0;
        text += "[jobs." + job.name + "]\n" + actionOf(job, httpPort) + keysOf(job);
        text += job.period > 0ms ? "schedule = '" + scheduleOf(job) + "'\n" : "";
        text +=
            QString("description = 'version %1'\n\n").arg(job.changesParts ? edition.generation : version);
    }
    return text;
}

QString callbackFile(const std::vector<JobSpec>& jobs) {
    QString text;
    for (const JobSpec& job : jobs) {
        if (job.action == Action::Callback) {
            text += QString("%1 %2 %3 %4;%5\n")
                        .arg(job.name)
                        .arg(job.length.count())
                        .arg(job.failures)
                        .arg(scheduleOf(job), keysOf(job).replace('\n', ';'));
        }
    }
    return text;
}

} // namespace solocron::faults
