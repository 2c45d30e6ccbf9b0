#include "client/health/slow_runs.h"

#include "client/activity.h"
#include "client/diagnosis/wording.h"
#include "job/slowness.h"

namespace solocron::client {
namespace {

constexpr qint64 skipsThatMakeSlow = 10;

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

} // namespace solocron::client
