#include "client/lookup/upcoming.h"

#include "client/console.h"
#include "client/context.h"
#include "client/diagnosis/judgement.h"
#include "client/diagnosis/wording.h"
#include "client/json.h"
#include "client/lookup/job_filter.h"
#include "client/reading/history.h"

#include <queue>

namespace solocron::client {
namespace {

QString unservedNote(const JobStatus& job) {
    return job.state == JobState::Unserved ? "unserved: " + job.reason : QString();
}

QString firingNote(const JobStatus& job) {
    const std::optional<Duration> delay = job.definition->schedule.fixedDelay();
    if (!delay || job.state == JobState::Unserved) {
        return unservedNote(job);
    }
    return QString(job.running.empty() ? "and then %1 after each run ends"
                                       : "at the earliest: %1 after its run ends")
        .arg(roughly(*delay));
}

/// The first firing from `resumed` on. With `@delay`, each skipped firing is followed by one a delay later.
std::optional<Instant> firingAfterPause(const Schedule& schedule, Instant skipped, Instant resumed) {
    const std::optional<Duration> delay = schedule.fixedDelay();
    if (!delay) {
        return schedule.next(resumed - 1ms);
    }
    return schedule.allowedFrom(skipped + (resumed - skipped + *delay - 1ms) / *delay * *delay);
}

/// The job's first firing that no pause covers. Both its own pause and the namespace's may hold.
std::optional<Instant> firstUnpausedFiring(const JobStatus& job, const std::optional<Pause>& pauseOfAll) {
    const Schedule& schedule = job.definition->schedule;
    std::optional<Instant> firing =
        job.nextAt && schedule.fixedDelay() ? schedule.allowedFrom(*job.nextAt) : job.nextAt;
    for (const std::optional<Pause>& pause : {job.pause, pauseOfAll}) {
        if (pause && !pause->until) {
            return {};
        }
        if (pause && firing && *firing < *pause->until) {
            firing = firingAfterPause(schedule, *firing, *pause->until);
        }
    }
    return firing;
}

/// The first `limit` firings of all the jobs. It works out no others, so frequent jobs cost nothing more.
std::vector<Upcoming> firingsUntil(const std::vector<JobStatus>& jobs, const store::Meta& meta, Instant until,
                                   int limit) {
    using Turn = std::pair<Instant, const JobStatus*>;
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
    const auto expect = [&](const JobStatus& job, std::optional<Instant> firing) {
        if (firing && *firing <= until) {
            turns.emplace(*firing, &job);
        }
    };
    const std::optional<Pause> pauseOfAll = pauseHolding(meta.pause, meta.now, true);
    for (const JobStatus& job : jobs) {
        expect(job, firstUnpausedFiring(job, pauseOfAll));
    }
    std::vector<Upcoming> firings;
    while (!turns.empty() && std::ssize(firings) < limit) {
        const auto [at, job] = turns.top();
        turns.pop();
        firings.push_back({.job = job->name, .at = at, .note = firingNote(*job)});
        expect(*job, job->definition->schedule.next(std::max(at, meta.now)));
    }
    return firings;
}

/// The queued runs whose time is still ahead, such as retries.
Task<std::vector<Run>> queuedForLater(Context* context, QStringList jobs, Instant now, Instant until) {
    std::vector<Run> runs = co_await context->queries.queued(jobs, store::Operations::queueLimit);
    std::erase_if(runs, [now, until](const Run& run) { return run.readyAt <= now || run.readyAt > until; });
    co_return runs;
}

Upcoming upcomingRun(const Run& run, const JobStatus& job) {
    const Instant at = run.readyAt.value_or(run.scheduledAt);
    const bool isPausedThen = job.pause && at < job.pause->until.value_or(Instant::max());
    return {run.job, at, run, isPausedThen ? job.reason : unservedNote(job)};
}

} // namespace

QJsonObject upcomingToJson(const Upcoming& upcoming) {
    return {{"job", upcoming.job},
            {"at", formatScheduled(upcoming.at)},
            {"cause", nameOf(upcoming.run ? upcoming.run->cause : Cause::Schedule)},
            {"run", upcoming.run ? QJsonValue(runToJson(*upcoming.run)) : QJsonValue()},
            {"note", jsonText(upcoming.note)}};
}

Task<Listing<Upcoming>> Console::upcoming(JobFilter filter, Instant until, int limit) {
    std::vector<JobStatus> chosen = co_await jobs();
    std::erase_if(chosen, [&filter](const JobStatus& job) {
        return job.state == JobState::Retired || !filter.admits(job);
    });
    Listing<Upcoming> listing;
    if (chosen.empty()) {
        co_return listing;
    }
    QHash<QString, const JobStatus*> byName;
    QStringList withQueues;
    for (const JobStatus& job : chosen) {
        byName.insert(job.name, &job);
        if (job.queued > 0) {
            withQueues += job.name;
        }
    }
    const store::Meta meta = co_await context_->queries.meta();
    const QStringList names = byName.keys();
    std::vector<Run> runs = co_await delayedRuns(names, until, limit + 1);
    std::vector<Run> queued = co_await queuedForLater(context_.get(), withQueues, meta.now, until);
    std::ranges::move(queued, std::back_inserter(runs));
    keepLatestOfEach(runs);

    listing.items = firingsUntil(chosen, meta, until, limit + 1);
    for (const Run& run : runs) {
        if (const JobStatus* job = byName.value(run.job)) {
            listing.items.push_back(upcomingRun(run, *job));
        }
    }
    std::ranges::stable_sort(listing.items, {}, &Upcoming::at);
    listing.cutTo(limit);
    co_return listing;
}

} // namespace solocron::client
