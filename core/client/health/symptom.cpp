#include "client/health/symptom.h"

#include "client/activity.h"
#include "client/diagnosis/wording.h"
#include "store/named_lock.h"

namespace solocron::client {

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

bool isLastingRefusal(const Run& record) {
    const auto refusal = record.outcome == Outcome::Skipped ? store::refusalIn(record.reason) : std::nullopt;
    return refusal && (!refusal->expires || !refusal->job.isEmpty());
}

namespace {

/// The latest failure or, if that part has since succeeded, that of another part of its firing.
const Run& openFailureOf(const JobCase& jobCase) {
    const JobStatus& job = jobCase.job;
    const Evidence& evidence = evidenceOf(jobCase);
    const Run& latest = job.last && isFailure(job.last->outcome) ? *job.last : *jobCase.record.failure;
    const auto isMendedPart = [&](const Run& failed) {
        return std::ranges::any_of(evidence.successes, [&](const Run& run) {
            return run.part == failed.part && run.scheduledAt == failed.scheduledAt &&
                   run.finishedAt >= failed.finishedAt;
        });
    };
    const auto other = std::ranges::find_if(evidence.problems, [&](const Run& run) {
        return isFailure(run.outcome) && run.scheduledAt == latest.scheduledAt && !isMendedPart(run);
    });
    return isMendedPart(latest) && other != evidence.problems.end() ? *other : latest;
}

} // namespace

Symptom failureOf(const JobCase& jobCase) {
    const JobStatus& job = jobCase.job;
    const Run& run = openFailureOf(jobCase);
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

} // namespace solocron::client
