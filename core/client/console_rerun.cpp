#include "client/console.h"

#include "client/context.h"
#include "client/diagnosis/judgement.h"
#include "client/reading/history.h"
#include "client/times.h"
#include "job/parameters.h"

namespace solocron::client {
namespace {

/// How many of a job's latest records of each kind are searched.
constexpr int rerunHorizon = 5000;

/// Of a stretch of firings, the last is run again.
Instant firingTimeOf(const Run& run) {
    return run.lastScheduledAt.value_or(run.scheduledAt);
}

bool isSameWork(const Run& a, const Run& b) {
    return firingTimeOf(a) == firingTimeOf(b) && a.key == b.key && a.params == b.params;
}

/// Whether a later attempt or rerun has done its work, or a rerun is about to.
bool isMended(const Run& problem, const std::vector<Run>& records) {
    return std::ranges::any_of(records, [&problem](const Run& other) {
        const bool mends =
            other.outcome == Outcome::Succeeded || (other.cause == Cause::Rerun && !isFinal(other.outcome));
        return mends && isSameWork(other, problem) && timeOf(other) >= timeOf(problem) &&
               (other.part == problem.part || problem.part.isEmpty()) &&
               (other.cause == Cause::Rerun || firingOf(other) == firingOf(problem));
    });
}

/// Firings that were skipped since the job last went wrong do not hide that.
const Run* lastUnsuccessful(const std::vector<Run>& newestFirst, const std::optional<Run>& last) {
    const bool wentWrong = last && last->outcome != Outcome::Succeeded && last->outcome != Outcome::Skipped;
    const auto found = std::ranges::find_if(newestFirst, [&](const Run& run) {
        const bool wasCalledOff =
            run.outcome == Outcome::Cancelled && run.cause == Cause::Trigger && !run.startedAt;
        return isFinal(run.outcome) && run.outcome != Outcome::Succeeded && !wasCalledOff &&
               (!wentWrong || run.outcome != Outcome::Skipped) && !isMended(run, newestFirst);
    });
    return found == newestFirst.end() ? nullptr : &*found;
}

/// The record of the firing that a rerun repeated, if it is still kept; else the run itself.
const Run& originOf(const Run& run, const std::vector<Run>& newestFirst) {
    const auto found = std::ranges::find_if(newestFirst, [&run](const Run& other) {
        return other.cause != Cause::Rerun && isSameWork(other, run) && other.part == run.part;
    });
    return run.cause != Cause::Rerun || found == newestFirst.end() ? run : *found;
}

/// The latest outcome of each part of a firing.
QMap<QString, Outcome> partOutcomes(const Run& origin, const std::vector<Run>& newestFirst) {
    QMap<QString, Outcome> outcomes;
    for (const Run& run : newestFirst) {
        const bool belongs =
            run.cause == Cause::Rerun ? isSameWork(run, origin) : firingOf(run) == firingOf(origin);
        if (belongs && !run.part.isEmpty() && !outcomes.contains(run.part)) {
            outcomes.insert(run.part, run.outcome);
        }
    }
    return outcomes;
}

void checkRerunnable(const Job& job, const Run& run, Instant now) {
    if (!isFinal(run.outcome)) {
        throw FieldError("run", QString("run %1 is still %2").arg(run.id, nameOf(run.outcome)));
    }
    if (run.count > 1 && !run.lastScheduledAt) {
        throw FieldError("run",
                         QString("record %1 stands for %2 runs that were dropped together, and keeps none "
                                 "of their times or parameters")
                             .arg(run.id, QString::number(run.count)));
    }
    if (run.scheduledAt > now) {
        throw FieldError("run", QString("run %1 is not due until %2; trigger it again instead")
                                    .arg(run.id, shownTime(run.scheduledAt)));
    }
    try {
        checkedParameters(job, run.params);
    } catch (const FieldError& error) {
        throw FieldError("run",
                         QString("run %1 does not fit today's definition: %2").arg(run.id, error.message()));
    }
}

Task<Run> recordToRerun(Console* console, QString job, QString id) {
    try {
        Run run = co_await console->run(job, id);
        co_return run;
    } catch (const InputError& error) {
        throw FieldError("run", error.message());
    }
}

} // namespace

Task<std::vector<Run>> Console::rerun(QString job, QString runId, bool force) {
    const store::JobRecord record = co_await context_->requireJob(job);
    // Read apart, so that many successes cannot crowd out the problems.
    const RunQuery problems{.jobs = {job},
                            .outcomes = {Outcome::Failed, Outcome::TimedOut, Outcome::Cancelled,
                                         Outcome::Lost, Outcome::Skipped, Outcome::Missed},
                            .limit = rerunHorizon};
    RunQuery others{.jobs = {job}, .outcomes = {Outcome::Queued, Outcome::Running, Outcome::Succeeded}};
    others.limit = 2 * store::Operations::queueLimit;
    others.withDelayed = false;
    std::vector<Run> records = co_await runs(others);
    std::vector<Run> ended = co_await finalRuns(context_.get(), problems);
    std::ranges::move(ended, std::back_inserter(records));
    keepLatestOfEach(records);
    sortNewestFirst(records);

    Run earlier;
    if (!runId.isEmpty()) {
        earlier = co_await recordToRerun(this, job, runId);
    } else if (const Run* last = lastUnsuccessful(records, record.last)) {
        earlier = *last;
    } else {
        throw FieldError("run",
                         QString("%1 has no firing on record that is left to mend; `solocron runs %1` lists "
                                 "its runs, and any of them can be named")
                             .arg(job));
    }
    const Instant present = co_await now();
    checkRerunnable(*statusFrom(record).definition, earlier, present);

    const Run origin = originOf(earlier, records);
    const QMap<QString, Outcome> parts = partOutcomes(origin, records);
    earlier.scheduledAt = firingTimeOf(earlier);
    earlier.firing = firingOf(origin);
    // Only a run that followed another job can have been bound by `same_node`.
    if (origin.cause != Cause::After && origin.cause != Cause::Rerun) {
        earlier.node.clear();
    }
    std::vector<Run> queued = co_await context_->operations.rerun(earlier, parts, force);
    co_return queued;
}

} // namespace solocron::client
