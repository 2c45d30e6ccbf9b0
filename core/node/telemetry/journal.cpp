#include "node/telemetry/journal.h"

#include "base/log.h"

namespace solocron::node {

void Journal::started(const Run& run) {
    lastSkip_.remove(run.job);
    if (metrics_ && run.cause == Cause::Schedule && run.attempt == 1) {
        metrics_->observeStart(*run.startedAt - run.scheduledAt);
    }
    if (log::enabled(log::Level::Info)) {
        log::info("run started", {{"job", run.job},
                                  {"run", run.id},
                                  {"scheduled_at", formatScheduled(run.scheduledAt)},
                                  {"cause", nameOf(run.cause)},
                                  {"part", run.part},
                                  {"attempt", run.attempt > 1 ? QString::number(run.attempt) : QString()}});
    }
}

void Journal::ended(const Run& run, const run::Result& result, Instant at) {
    // These runs never began. They come through recorded(), once Redis has them.
    if (result.outcome == Outcome::Skipped || result.outcome == Outcome::Missed) {
        return;
    }
    const Duration length = std::max(0ms, at - run.startedAt.value_or(at));
    if (metrics_) {
        metrics_->jobs().observeEnd(run.job, result.outcome, length);
    }
    const bool isGood = result.outcome == Outcome::Succeeded || result.outcome == Outcome::Cancelled;
    if (log::enabled(isGood ? log::Level::Info : log::Level::Warning)) {
        (isGood ? log::info : log::warning)("run ended", {{"job", run.job},
                                                          {"run", run.id},
                                                          {"outcome", nameOf(result.outcome)},
                                                          {"duration_ms", QString::number(length.count())},
                                                          {"reason", result.reason}});
    }
}

void Journal::recorded(const QString& job, Outcome outcome, const QString& reason, qint64 count) {
    if (metrics_) {
        metrics_->jobs().countOutcome(job, outcome, count);
    }
    const bool isSkip = outcome == Outcome::Skipped;
    if (isSkip && std::exchange(lastSkip_[job], reason) == reason) {
        return;
    }
    (isSkip ? log::info : log::warning)(
        "firing recorded",
        {{"job", job}, {"outcome", nameOf(outcome)}, {"count", QString::number(count)}, {"reason", reason}});
}

void Journal::stepFailed(const QString& job, const QString& error) {
    if (metrics_) {
        metrics_->countScriptError();
    }
    if (BootClock::now() >= loggedFailuresUntil_) {
        loggedFailuresUntil_ = BootClock::now() + 1min;
        loggedFailures_.clear();
    }
    if (const QString failure = job + ' ' + error; !loggedFailures_.contains(failure)) {
        loggedFailures_ += failure;
        log::error("a step was left out: unexpected data is stored in Redis",
                   {{"job", job}, {"error", error}});
    }
}

void Journal::outputShed(qint64 bytes, const QString& why) {
    if (metrics_) {
        metrics_->countDroppedOutput(bytes);
    }
    shedOutputBytes_ += bytes;
    if (bytes > 0 && BootClock::now() >= loggedShedUntil_) {
        loggedShedUntil_ = BootClock::now() + 1min;
        log::warning("some output of runs was dropped",
                     {{"bytes_so_far", QString::number(shedOutputBytes_)}, {"reason", why}});
    }
}

void Journal::jobsLoaded(const JobBook& book) {
    lastSkip_.removeIf(
        [&book](const decltype(lastSkip_)::iterator& skip) { return !book.entries().contains(skip.key()); });
    if (metrics_) {
        metrics_->jobs().setJobs(book.entries().keys());
        metrics_->observeLoad(false);
    }
}

void Journal::reloadRejected(const QString& error) {
    log::error("cannot load the job files; keeping the jobs from before", {{"error", error}});
    if (metrics_) {
        metrics_->observeLoad(true);
    }
}

void Journal::redisFailed() {
    if (metrics_) {
        metrics_->countRedisError();
    }
}

} // namespace solocron::node
