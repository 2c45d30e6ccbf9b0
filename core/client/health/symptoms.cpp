#include "client/health/symptoms.h"

#include "client/activity.h"
#include "client/diagnosis/delays.h"
#include "client/diagnosis/wording.h"
#include "job/slowness.h"
#include "store/named_lock.h"

namespace solocron::client {
namespace {

constexpr qint64 skipsThatMakeSlow = 10;
constexpr qint64 passesInARow = 3;
/// A run counts as running from its claim, before it has tried its named lock.
constexpr Duration timeToTakeLock = 2s;

const Evidence& evidenceOf(const JobCase& jobCase) {
    static const Evidence none;
    return jobCase.evidence ? *jobCase.evidence : none;
}

void judgeAgainBy(JobCase& jobCase, Instant time) {
    jobCase.judgedUntil = std::min(jobCase.judgedUntil, time);
}

bool wasSkippedFor(const Run& record, const char* reason) {
    return record.outcome == Outcome::Skipped && record.reason.startsWith(QLatin1String(reason));
}

/// A @delay job skips none, but goes without one for each delay that the run lasts.
qint64 firingsSkippedBehind(const Run& run, const JobCase& jobCase, Instant now) {
    if (const std::optional<Duration> delay = jobCase.job.definition->schedule.fixedDelay()) {
        return (now - timeOf(run)) / *delay;
    }
    qint64 count = 0;
    for (const Run& record : evidenceOf(jobCase).problems) {
        const bool isBehind = record.part == run.part && timeOf(record) >= timeOf(run) &&
                              wasSkippedFor(record, "the previous run was still going");
        count += isBehind ? record.count : 0;
    }
    return count;
}

std::optional<Duration> longestSuccess(const Evidence& evidence) {
    std::optional<Duration> longest;
    for (const Run& run : evidence.successes) {
        longest = std::max(longest.value_or(0ms), timeOf(run) - run.startedAt.value_or(timeOf(run)));
    }
    return longest;
}

/// Why the run counts as slow, as words that follow "has been going since …"; nothing if it does not.
std::optional<QString> slownessOf(JobCase& jobCase, const Run& run, Instant now) {
    const Job& job = *jobCase.job.definition;
    const std::optional<Duration> longest = longestSuccess(evidenceOf(jobCase));
    if (!job.canBeSlow) {
        return {};
    }
    const bool isKnown = job.slowAfter || longest;
    const Duration limit = job.slowAfter.value_or(slowAfterSuccessOf(longest.value_or(0ms)));
    if (now < timeOf(run) + limit) {
        judgeAgainBy(jobCase, timeOf(run) + limit);
        return {};
    }
    if (!isKnown) {
        const bool hasHeldUpMany = firingsSkippedBehind(run, jobCase, now) >= skipsThatMakeSlow;
        return hasHeldUpMany ? std::optional<QString>("and the job has yet to succeed") : std::nullopt;
    }
    return job.slowAfter ? "longer than its slow_after of " + roughly(limit)
                         : "where recent runs took at most " + roughly(*longest);
}

QString describeSlowRun(const Run& run, const QString& slowness) {
    return QString("run %1 on %2 has been going since %3, %4")
        .arg(run.id, run.node, wholeSecond(timeOf(run)), slowness);
}

std::optional<Symptom> skipsBehindSlowRun(JobCase& jobCase, Instant now) {
    const std::optional<Duration> delay = jobCase.job.definition->schedule.fixedDelay();
    for (const Run& run : jobCase.job.running) {
        const std::optional<QString> slowness = slownessOf(jobCase, run, now);
        if (slowness && firingsSkippedBehind(run, jobCase, now) > 0) {
            return Symptom{QString("%1 behind a slow run: %2; `solocron cancel %3 --run %4` ends it, "
                                   "and a timeout would end the next")
                               .arg(delay ? "the next firing waits" : "firings are skipped",
                                    describeSlowRun(run, *slowness), run.job, run.id)};
        }
        if (delay && now - timeOf(run) >= soonestSlow(*jobCase.job.definition)) {
            judgeAgainBy(jobCase, now + std::max<Duration>(*delay - (now - timeOf(run)) % *delay, 1s));
        }
    }
    return {};
}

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

bool isLastingRefusal(const Run& record) {
    const auto refusal = record.outcome == Outcome::Skipped ? store::refusalIn(record.reason) : std::nullopt;
    return refusal && (!refusal->expires || !refusal->job.isEmpty());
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

/// With overlap = "replace", a run that hangs never grows slow, since the next firing ends it.
std::optional<Symptom> replacementsInARow(JobCase& jobCase, Instant now) {
    const JobStatus& job = jobCase.job;
    const std::optional<Duration> longest = longestSuccess(evidenceOf(jobCase));
    if (!job.definition->canBeSlow || !longest || !job.succeededAt ||
        now - *job.succeededAt < job.definition->slowAfter.value_or(slowAfterSuccessOf(*longest))) {
        return {};
    }
    QHash<QString, qint64> replaced;
    for (const Run& run : evidenceOf(jobCase).problems) {
        if (run.startedAt >= job.succeededAt && run.reason == "replaced by a later firing" &&
            ++replaced[run.part] == passesInARow) {
            return Symptom{
                QString("three runs in a row were replaced before they ended, where earlier ones took "
                        "at most %1; `solocron logs %2` shows how far the last one got")
                    .arg(roughly(*longest), job.name)};
        }
    }
    return {};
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

/// Whether the job was to do this firing, and to do it by now. What an operator or another program took over
/// is not owed, and neither is an old firing that is run again.
bool isOwed(const Run& run, const JobStatus& job) {
    if (run.cause == Cause::Backfill || run.cause == Cause::Rerun) {
        return false;
    }
    if (run.cause == Cause::Trigger) {
        return run.outcome != Outcome::Cancelled && run.outcome != Outcome::Skipped;
    }
    const Instant madeAt = fromEpochMs(firingOf(run).toLongLong() / 1000);
    if (run.cause == Cause::After && job.definition->deadline &&
        madeAt > run.scheduledAt + *job.definition->deadline &&
        run.scheduledAt < std::max(job.definedAt, job.succeededAt.value_or(Instant()))) {
        return false;
    }
    const bool wasTakenOver = store::refusalIn(run.reason) && !isLastingRefusal(run);
    return run.outcome != Outcome::Skipped ||
           !(wasTakenOver || wasSkippedFor(run, "the job was") || wasSkippedFor(run, "the schedule changed"));
}

} // namespace

std::optional<Symptom> slowRunOf(JobCase& jobCase, Instant now) {
    for (const Run& run : jobCase.job.running) {
        if (const std::optional<QString> slowness = slownessOf(jobCase, run, now)) {
            return Symptom{QString("%1; `solocron logs %2` shows its output")
                               .arg(describeSlowRun(run, *slowness), run.job)};
        }
    }
    return {};
}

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

Symptom failureOf(const JobCase& jobCase) {
    const JobStatus& job = jobCase.job;
    const Run& run = job.last && isFailure(job.last->outcome) ? *job.last : *jobCase.record.failure;
    QString cause = QString("the firing of %1 %2")
                        .arg(wholeSecond(run.scheduledAt), run.outcome == Outcome::Failed ? "failed"
                                                           : run.outcome == Outcome::Lost ? "was lost"
                                                                                          : "timed out");
    cause += run.node.isEmpty() ? QString() : " on " + run.node;
    cause += run.shard ? ", in shard " + run.part : QString();
    cause += !run.reason.isEmpty() ? ": " + run.reason
             : run.exitCode        ? QString(": exit code %1").arg(*run.exitCode)
                                   : QString();
    if (job.queued > 0 && run.attempt <= job.definition->retries) {
        return {cause + "; a retry is queued"};
    }
    const QString rerun = QString("`solocron rerun %1` runs it again").arg(job.name);
    return {run.startedAt && job.definition->outputLimit > 0
                ? QString("%1; `solocron logs %2 --run %3` shows its output, and %4")
                      .arg(cause, job.name, run.id, rerun)
                : cause + "; " + rerun};
}

Instant earliestOpenFiring(const JobCase& jobCase) {
    const JobStatus& job = jobCase.job;
    const Evidence& evidence = evidenceOf(jobCase);
    const Instant succeededAt = job.succeededAt.value_or(Instant());
    Instant earliest = job.pause ? Instant::max() : job.nextAt.value_or(Instant::max());
    const auto note = [&](const Run& run) {
        // A stretch of records may have begun before the last success.
        const Instant since = run.count > 1 ? std::max(run.scheduledAt, succeededAt) : run.scheduledAt;
        if (isOwed(run, job) && (!isFinal(run.outcome) || timeOf(run) > succeededAt)) {
            earliest = std::min(earliest, since);
        }
    };
    std::ranges::for_each(job.running, note);
    std::ranges::for_each(evidence.firstProblems, note);
    for (const std::optional<Run>& run : {evidence.firstQueued, job.last}) {
        if (run && run->outcome != Outcome::Succeeded) {
            note(*run);
        }
    }
    return earliest;
}

bool isCursorLate(const JobStatus& job, Instant now) {
    return job.state == JobState::Active && job.nextAt && now - *job.nextAt > 3s;
}

} // namespace solocron::client
