#include "client/diagnosis/why.h"

#include "client/activity.h"
#include "client/diagnosis/wording.h"
#include "client/times.h"

namespace solocron::client {
namespace {

Instant lastFiringOf(const Run& run) {
    return run.lastScheduledAt.value_or(run.scheduledAt);
}

QString subjectOf(Cause cause, Instant firing, Instant now) {
    switch (cause) {
    case Cause::Trigger:
        return "the run triggered at " + moment(firing, now);
    case Cause::Backfill:
        return "the backfill of " + moment(firing, now);
    case Cause::Rerun:
        return "the rerun of " + moment(firing, now);
    case Cause::After:
        return "the run that followed the firing of " + moment(firing, now);
    default:
        return "the firing of " + moment(firing, now);
    }
}

QString whereAndWhen(const Run& run, const char* lengthWord) {
    QString text = run.node.isEmpty() || !run.startedAt ? QString() : " on " + run.node;
    if (run.startedAt && run.finishedAt) {
        text += QString(" %1 %2").arg(lengthWord, roughly(*run.finishedAt - *run.startedAt));
    }
    return text;
}

/// As "(attempt 2 of 3, started 4s late)".
QString circumstancesOf(const Run& run, const Job& job) {
    QStringList notes;
    if (run.attempt > 1 || (job.retries > 0 && isFailure(run.outcome))) {
        notes += QString("attempt %1 of %2").arg(run.attempt).arg(std::max(job.retries + 1, run.attempt));
    }
    if (run.attempt == 1 && run.cause == Cause::Schedule && run.startedAt &&
        *run.startedAt - run.scheduledAt >= 1s) {
        notes += "started " + roughly(*run.startedAt - run.scheduledAt) + " late";
    }
    if (run.count > 1) {
        notes +=
            QString("one of %1 firings from %2 to %3")
                .arg(QString::number(run.count), shownTime(run.scheduledAt), shownTime(lastFiringOf(run)));
    }
    return notes.isEmpty() ? QString() : " (" + notes.join(", ") + ')';
}

QString verbOf(const Run& run, Instant now) {
    switch (run.outcome) {
    case Outcome::Queued:
        return "is queued";
    case Outcome::Running:
        return QString("has been running on %1 for %2")
            .arg(run.node, roughly(now - run.startedAt.value_or(now)));
    case Outcome::Succeeded:
        return "succeeded" + whereAndWhen(run, "in");
    case Outcome::Failed:
        return "failed" + whereAndWhen(run, "after");
    case Outcome::TimedOut:
        return "timed out" + whereAndWhen(run, "after");
    case Outcome::Cancelled:
        return "was cancelled" + (run.startedAt ? whereAndWhen(run, "after") : " before it started");
    case Outcome::Lost:
        return (run.node.isEmpty() ? QString("was lost") : "was lost on " + run.node) +
               ", so nobody knows how it ended";
    case Outcome::Skipped:
        return "was skipped";
    case Outcome::Missed:
        return "was missed";
    case Outcome::Unknown:
        break;
    }
    return "has an outcome that this version does not know";
}

QString fateOf(const Run& run, const Situation& situation) {
    const bool codeTells = run.outcome == Outcome::Failed && run.exitCode && run.reason.isEmpty();
    const QString reason = codeTells ? QString("exit code %1").arg(*run.exitCode) : run.reason;
    return verbOf(run, situation.now()) + circumstancesOf(run, *situation.job.definition) +
           (reason.isEmpty() ? QString() : ": " + reason);
}

/// The fate of one part's attempts, which are in order.
QString fateOfPart(const std::vector<Run>& attempts, const Situation& situation) {
    const Run& latest = attempts.back();
    const bool retrying = !isFinal(latest.outcome) && attempts.size() > 1;
    const Run& told = retrying ? attempts[attempts.size() - 2] : latest;
    QString text = fateOf(told, situation);
    if (retrying) {
        text += QString("; attempt %1 %2")
                    .arg(latest.attempt)
                    .arg(latest.outcome == Outcome::Queued ? "is queued" : "is running on " + latest.node);
    }
    if (isFailure(told.outcome) && told.startedAt && situation.job.definition->outputLimit > 0) {
        text += QString("; see `solocron logs %1 --run %2`").arg(told.job, told.id);
    }
    return text;
}

/// Which part most needs telling: the higher the more.
int concernOf(const Run& run) {
    if (isFailure(run.outcome) || (!isFinal(run.outcome) && run.attempt > 1)) {
        return 3;
    }
    return run.outcome == Outcome::Succeeded ? 0 : isFinal(run.outcome) ? 2 : 1;
}

QString fateOfParts(const QMap<QString, std::vector<Run>>& parts, const Situation& situation) {
    QMap<Outcome, int> tally;
    const std::vector<Run>* worst = &parts.first();
    for (const std::vector<Run>& attempts : parts) {
        ++tally[attempts.back().outcome];
        worst = concernOf(attempts.back()) > concernOf(worst->back()) ? &attempts : worst;
    }
    const Run& run = worst->back();
    if (run.outcome == Outcome::Succeeded) {
        return parts.size() == 2 ? "succeeded in both parts"
                                 : QString("succeeded in all %1 parts").arg(parts.size());
    }
    QStringList counts;
    for (const auto& [outcome, count] : tally.asKeyValueRange()) {
        counts += QString("%1 %2").arg(count).arg(QString(nameOf(outcome)).replace('_', ' '));
    }
    const QString part = run.shard            ? "Shard " + run.part
                         : run.part.isEmpty() ? "One"
                                              : "The part for " + run.part;
    return QString("has %1 parts: %2. %3 %4")
        .arg(QString::number(parts.size()), listed(counts, 9), part, fateOfPart(*worst, situation));
}

/// Tells of the firing at `firing`, for which `known` is a record.
QString tellFiring(const Run& known, Instant firing, const Situation& situation) {
    QMap<QString, std::vector<Run>> parts;
    for (const Run& run : situation.records) {
        const bool sameFiring = known.cause == Cause::Schedule
                                    ? run.scheduledAt <= firing && firing <= lastFiringOf(run)
                                    : firingOf(run) == firingOf(known);
        if (run.cause == known.cause && sameFiring) {
            parts[run.part].push_back(run);
        }
    }
    if (parts.isEmpty()) {
        parts[known.part].push_back(known);
    }
    for (std::vector<Run>& attempts : parts) {
        std::ranges::sort(attempts, {}, [](const Run& run) { return std::pair(run.attempt, timeOf(run)); });
    }
    const QString fate =
        parts.size() == 1 ? fateOfPart(parts.first(), situation) : fateOfParts(parts, situation);
    return sentence(subjectOf(known.cause, firing, situation.now()) + ' ' + fate);
}

QString tellUntaken(Instant due, const Situation& situation) {
    const JobStatus& job = situation.job;
    const QString subject = subjectOf(Cause::Schedule, due, situation.now());
    if (job.pause && job.pause->from <= due) {
        return sentence(subject + " fell within a pause, and will not run");
    }
    if (situation.now() - due < 2s && job.eligibleNodes > 0) {
        return sentence(subject + " is about to start");
    }
    const auto waiting = job.definition->schedule.between(*job.nextAt, due);
    const qint64 earlier = waiting ? waiting->count - 1 : 0;
    const QString others =
        earlier == 0 ? QString()
                     : ", nor the " + (earlier == 1 ? "one" : counted(earlier, "firing")) + " before it";
    const auto& lock = job.definition->lock;
    const Instant limit = due + (lock && lock->hold > 0ms ? std::min(lock->hold, job.definition->maxLate)
                                                          : job.definition->maxLate);
    const auto later = job.definition->schedule.next(due);
    const bool overtaken = job.definition->catchUp == CatchUp::Latest && later && *later <= situation.now();
    const QString prospect =
        limit > situation.now() && !overtaken ? "it can still start late" : "it will be recorded as missed";
    return sentence("no node has taken " + subject + others + "; " + prospect);
}

QString tellUnrecorded(Instant due, const Situation& situation) {
    return sentence(
        QString("no record is kept of %1: only the last %2 are kept, older records go to make room, and "
                "the schedule may have been different then")
            .arg(subjectOf(Cause::Schedule, due, situation.now()),
                 counted(situation.job.definition->keepRuns, "successful run")));
}

const Run* latestRecord(const Situation& situation, Instant until, bool scheduled) {
    const auto rank = [until](const Run& run) {
        return std::pair(std::min(lastFiringOf(run), until), timeOf(run));
    };
    const Run* latest = nullptr;
    for (const Run& run : situation.records) {
        if ((run.cause == Cause::Schedule) == scheduled && run.scheduledAt <= until &&
            (latest == nullptr || rank(run) > rank(*latest))) {
            latest = &run;
        }
    }
    return latest;
}

QString tellScheduled(const Run* record, Instant until, const Situation& situation) {
    const JobStatus& job = situation.job;
    const auto due = job.definition->schedule.previous(until);
    const bool unaccounted = due && *due >= job.definedAt && job.state != JobState::Retired &&
                             (record == nullptr || lastFiringOf(*record) < *due);
    if (unaccounted && job.nextAt && *job.nextAt <= *due) {
        return tellUntaken(*due, situation);
    }
    if (unaccounted && situation.at) {
        return tellUnrecorded(*due, situation);
    }
    if (record == nullptr) {
        return {};
    }
    const Instant last = lastFiringOf(*record);
    return tellFiring(*record,
                      last <= until ? last : std::max(due.value_or(record->scheduledAt), record->scheduledAt),
                      situation);
}

} // namespace

QString explainLastFiring(const Situation& situation) {
    const Instant until = std::min(situation.at.value_or(situation.now()), situation.now());
    const Run* scheduled = latestRecord(situation, until, true);
    const Run* other = latestRecord(situation, until, false);
    QStringList sentences{tellScheduled(scheduled, until, situation)};
    if (other != nullptr && (scheduled == nullptr || other->scheduledAt >= lastFiringOf(*scheduled))) {
        sentences += tellFiring(*other, other->scheduledAt, situation);
    }
    sentences.removeAll(QString());
    if (sentences.isEmpty()) {
        return sentence(QString("%1; it was defined at %2")
                            .arg(situation.at ? "no firing is on record up to then" : "it has not run yet",
                                 moment(situation.job.definedAt, situation.now())));
    }
    return sentences.join(' ');
}

} // namespace solocron::client
