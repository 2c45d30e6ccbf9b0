#include "cli/shared/progress.h"

#include "cli/shared/print.h"

namespace solocron::cli {
namespace {

/// An id begins with the time at which it was drawn. A delayed run can end, by a cancel, before its own time.
Instant askedAt(const Run& run) {
    return std::min(client::timeOf(run), fromEpochMs(run.id.toLongLong() / 1000));
}

} // namespace

Progress::Progress(client::Console& console, const std::vector<Run>& parts)
    : console_(console), queuedAt_(askedAt(parts.front())) {
    query_ = {.jobs = {parts.front().job}, .since = queuedAt_, .limit = std::numeric_limits<int>::max()};
    query_.withDelayed = false;
    for (const Run& run : parts) {
        parts_.insert({{client::firingOf(run), run.part}, {run}});
    }
}

std::vector<Run> Progress::update() {
    std::vector<Run> records = blockOn(console_.runs(query_));
    std::ranges::reverse(records);
    for (auto& [key, part] : parts_) {
        ++part.absences;
    }
    std::vector<Run> ended;
    for (const Run& run : records) {
        const auto part = partOf(run);
        query_.since = std::max(*query_.since, run.finishedAt.value_or(queuedAt_) - 10s);
        if (part == parts_.end()) {
            continue;
        }
        if (run.attempt >= part->second.latest.attempt) {
            part->second = {run};
        }
        if (client::isFinal(run.outcome) && !reported_.contains(run.id)) {
            reported_ += run.id;
            ended.push_back(run);
        }
    }
    settleVanished(ended);
    quietLooks_ = count(client::isFinal) == std::ssize(parts_) ? quietLooks_ + 1 : 0;
    if (!ended.empty() || count([](Outcome outcome) { return outcome == Outcome::Running; }) > 0) {
        lastActive_ = BootClock::now();
    }
    return ended;
}

/// A delayed firing is split into its parts only once it is due.
Progress::Parts::iterator Progress::partOf(const Run& run) {
    const QString firing = client::firingOf(run);
    if (!run.part.isEmpty() && parts_.erase({firing, QString()}) > 0) {
        splitFirings_ += firing;
    }
    return splitFirings_.contains(firing) ? parts_.insert({{firing, run.part}, {run}}).first
                                          : parts_.find({firing, run.part});
}

/// A delayed run is in no listing that `update` reads, but can be found by its id.
bool Progress::isDelayed(const Run& run) {
    try {
        return run.outcome == Outcome::Queued && !blockOn(console_.run(run.job, run.id)).id.isEmpty();
    } catch (const InputError&) {
        return false;
    }
}

/// A success may be trimmed before it is seen, where keep_runs is low. Other records stay for days.
void Progress::settleVanished(std::vector<Run>& ended) {
    std::optional<bool> hasSucceeded;
    for (auto& [key, part] : parts_) {
        if (part.absences < 3 || client::isFinal(part.latest.outcome)) {
            continue;
        }
        if (isDelayed(part.latest)) {
            part.absences = 0;
            continue;
        }
        if (!hasSucceeded) {
            const client::JobStatus job = blockOn(console_.job(part.latest.job));
            hasSucceeded = job.definedAt <= queuedAt_ && job.succeededAt >= queuedAt_;
        }
        part.latest.outcome = *hasSucceeded ? Outcome::Succeeded : Outcome::Lost;
        part.latest.reason = "its record is no longer kept";
        ended.push_back(part.latest);
    }
}

std::vector<Run> Progress::parts() const {
    std::vector<Run> runs;
    runs.reserve(parts_.size());
    for (const auto& [key, part] : parts_) {
        runs.push_back(part.latest);
    }
    return runs;
}

qint64 Progress::count(bool (*fits)(Outcome)) const {
    return std::ranges::count_if(parts_,
                                 [fits](const auto& part) { return fits(part.second.latest.outcome); });
}

void Progress::explainDelay() {
    if (BootClock::now() - lastActive_ > 5s && !std::exchange(explained_, true)) {
        printNotice("still waiting. " + blockOn(console_.why(query_.jobs.first())));
    }
}

} // namespace solocron::cli
