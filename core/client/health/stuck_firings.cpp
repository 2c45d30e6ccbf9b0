#include "client/health/stuck_firings.h"

#include "client/activity.h"
#include "client/diagnosis/delays.h"
#include "client/diagnosis/wording.h"
#include "client/health/slow_runs.h"
#include "job/slowness.h"
#include "store/named_lock.h"

namespace solocron::client {
namespace {

/// A firing that eligible nodes have left unclaimed for this long will not be claimed by itself.
constexpr Duration longestUnclaimed = 30s;
/// A run counts as running from its claim, before it has tried its named lock.
constexpr Duration timeToTakeLock = 2s;

/// When a run of the part last started, so far as the evidence shows.
Instant lastStartOf(const QString& part, JobCase& jobCase, Instant now) {
    Instant last;
    const auto note = [&](const Run& run) {
        last = run.part == part ? std::max(last, run.startedAt.value_or(Instant())) : last;
    };
    std::ranges::for_each(evidenceOf(jobCase).successes, note);
    std::ranges::for_each(evidenceOf(jobCase).problems, note);
    for (const Run& run : jobCase.job.running) {
        if (jobCase.job.definition->lock && now < timeOf(run) + timeToTakeLock) {
            judgeAgainBy(jobCase, timeOf(run) + timeToTakeLock);
        } else {
            note(run);
        }
    }
    return last;
}

/// The newest record of a part whose last three firings were all passed over in one way. `weigh` gives how
/// many of a record's firings were.
const Run* newestOfARow(JobCase& jobCase, Instant now, const std::function<qint64(const Run&)>& weigh) {
    struct Row {
        const Run* newest;
        Instant lastStart;
        qint64 length = 0;
        bool isBroken = false;
    };
    std::map<QString, Row> rows;
    for (const Run& record : evidenceOf(jobCase).problems) {
        if (!rows.contains(record.part)) {
            rows.emplace(record.part, Row{&record, lastStartOf(record.part, jobCase, now)});
        }
        Row& row = rows.at(record.part);
        const qint64 weight = weigh(record);
        row.isBroken = row.isBroken || weight == 0 || timeOf(record) <= row.lastStart;
        row.length += row.isBroken ? 0 : weight;
        if (row.length >= passesInARow) {
            return row.newest;
        }
    }
    return nullptr;
}

std::optional<Symptom> skipsAtLock(JobCase& jobCase, Instant now) {
    const auto weigh = [](const Run& record) { return isLastingRefusal(record) ? record.count : 0; };
    const Run* record = jobCase.job.definition->lock ? newestOfARow(jobCase, now, weigh) : nullptr;
    if (record == nullptr) {
        return {};
    }
    const QString rival = store::refusalIn(record->reason)->job;
    const QString advice =
        rival.isEmpty()
            ? "`solocron locks` shows its value and `solocron unlock` frees it, for the next run to take"
            : "give both jobs one `group` in place of the lock, so that they take turns";
    return Symptom{QString("firings are skipped, three in a row because %1; %2").arg(record->reason, advice),
                   rival};
}

/// Since when the job has had a node that could claim it, or nothing.
std::optional<Instant> servedSince(const JobStatus& job, const Fleet& fleet) {
    std::optional<Instant> since;
    for (const Member& member : fleet.members) {
        if (member.isEligible(job.name, job.digest) && !member.record.table.startsWith('~')) {
            since = std::min(since.value_or(Instant::max()), member.record.joinedAt);
        }
    }
    return since;
}

QString errorOfEligibleNode(const JobStatus& job, const Fleet& fleet) {
    for (const Member& member : fleet.members) {
        if (member.isEligible(job.name, job.digest) && !member.record.error.isEmpty()) {
            return QString("node %1 reports an error, which `solocron nodes` shows").arg(member.record.name);
        }
    }
    return {};
}

/// Firings that were due while no node was there say nothing about the nodes that are there now.
std::optional<Symptom> missesInARow(JobCase& jobCase, const Fleet& fleet) {
    const Instant since = servedSince(jobCase.job, fleet).value_or(Instant::max());
    const Schedule& schedule = jobCase.job.definition->schedule;
    const auto weigh = [&](const Run& record) -> qint64 {
        const Instant last = record.lastScheduledAt.value_or(record.scheduledAt);
        if (record.outcome != Outcome::Missed || last < since) {
            return 0;
        }
        if (record.scheduledAt >= since) {
            return record.count;
        }
        const auto later = schedule.between(since, last);
        return later ? later->count : 0;
    };
    const Run* record = newestOfARow(jobCase, fleet.meta.now, weigh);
    if (record == nullptr) {
        return {};
    }
    return Symptom{
        QString("three firings in a row were missed: %1; `solocron why %2` says what holds it back")
            .arg(record->reason, record->job),
        {},
        true};
}

std::optional<Symptom> skipsBehindQueuedRun(JobCase& jobCase, Instant now) {
    const JobStatus& job = jobCase.job;
    const auto weigh = [](const Run& record) {
        return wasSkippedFor(record, "another run was already waiting") ? record.count : 0;
    };
    const std::optional<Run>& first = evidenceOf(jobCase).firstQueued;
    if (!first || !job.running.empty() || job.failing || newestOfARow(jobCase, now, weigh) == nullptr) {
        return {};
    }
    return Symptom{
        QString("runs are skipped behind run %1, which is queued and has not started; `solocron why "
                "%2` says what it waits for")
            .arg(first->id, job.name),
        {},
        true};
}

/// A retry, a backfill or a run with a key is not skipped at a lock, but tries it every second.
std::optional<Symptom> waitAtLock(JobCase& jobCase, Instant now) {
    const std::optional<Run>& run = evidenceOf(jobCase).firstQueued;
    if (!run || store::refusalIn(run->reason).value_or(store::LockRefusal()).expires) {
        return {};
    }
    const Instant since = std::max(run->scheduledAt, fromEpochMs(firingOf(*run).toLongLong() / 1000));
    if (now < since + leastSlowMargin) {
        return {};
    }
    return Symptom{QString("a run waits because %1; `solocron locks` shows its value and `solocron unlock` "
                           "frees it")
                       .arg(run->reason),
                   {},
                   true};
}

/// Delayed runs enter the queue when they are due, unless that is nearly full.
std::optional<Symptom> delayedRunsWithNoRoom(const JobStatus& job, const store::JobRecord& record,
                                             Instant now) {
    constexpr qint64 longQueue = 5000;
    if (!record.delayedAt || now - *record.delayedAt < longestUnclaimed || job.queued < longQueue ||
        !job.running.empty() || job.definition->group) {
        return {};
    }
    return Symptom{QString("its delayed runs are due, and wait behind %1 queued runs of which none is going; "
                           "`solocron why %2` says what those wait for")
                       .arg(job.queued)
                       .arg(job.name),
                   {},
                   true};
}

std::optional<Symptom> unclaimedFiring(JobCase& jobCase, const Fleet& fleet) {
    const JobStatus& job = jobCase.job;
    const Instant now = fleet.meta.now;
    if (!isCursorLate(job, now)) {
        return {};
    }
    judgeAgainBy(jobCase, now + 5s);
    const Instant claimable = std::max(
        {*job.nextAt, servedSince(job, fleet).value_or(now), fleet.meta.recoveryUntil.value_or(Instant())});
    if (now - claimable < longestUnclaimed) {
        return {};
    }
    const QString error = errorOfEligibleNode(job, fleet);
    return Symptom{QString("its nodes are up, but none has claimed the firing of %1; %2")
                       .arg(wholeSecond(*job.nextAt),
                            error.isEmpty() ? "`solocron doctor` and the nodes' logs say why" : error),
                   {},
                   true};
}

std::optional<Symptom> delayedRunsHeldBack(JobCase& jobCase, const Fleet& fleet) {
    const std::optional<Instant> due = jobCase.record.delayedAt;
    const Member* older = due ? nodeThatHoldsDelayedRuns(jobCase.job, fleet) : nullptr;
    if (older == nullptr) {
        return {};
    }
    if (*due > fleet.meta.now) {
        judgeAgainBy(jobCase, *due);
        return {};
    }
    return Symptom{
        "its runs with parameters, a time or a key wait until no node of release 0.1 could run them; "
        "upgrade or stop " +
            older->record.name,
        {},
        true};
}

} // namespace

std::optional<Symptom> stuckFiringsOf(JobCase& jobCase, const Fleet& fleet) {
    const Instant now = fleet.meta.now;
    std::optional<Symptom> symptom = skipsBehindSlowRun(jobCase, now);
    if (!symptom && !evidenceOf(jobCase).problems.empty()) {
        symptom = skipsAtLock(jobCase, now);
        symptom = symptom ? symptom : missesInARow(jobCase, fleet);
        symptom = symptom ? symptom : skipsBehindQueuedRun(jobCase, now);
        symptom = symptom ? symptom : replacementsInARow(jobCase, now);
    }
    symptom = symptom ? symptom : waitAtLock(jobCase, now);
    symptom = symptom ? symptom : delayedRunsWithNoRoom(jobCase.job, jobCase.record, now);
    symptom = symptom ? symptom : delayedRunsHeldBack(jobCase, fleet);
    return symptom ? symptom : unclaimedFiring(jobCase, fleet);
}

bool isCursorLate(const JobStatus& job, Instant now) {
    return job.state == JobState::Active && job.nextAt && now - *job.nextAt > 3s;
}

} // namespace solocron::client
