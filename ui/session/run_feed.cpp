#include "ui/session/run_feed.h"

#include "ui/models/text/words.h"

namespace solocron::ui {

RunFeed::RunFeed(Session& session) : session_(session), model_(session.clock()) {
    connect(&session, &Session::updateArrived, this, &RunFeed::take);
    connect(&session, &Session::stale, this, &RunFeed::reload);
    connect(&session, &Session::targetChanged, this, [this] {
        loading_ = superseded_ = false;
        model_.replace({});
    });
}

void RunFeed::follow(const client::RunQuery& query) {
    query_ = query;
    jobs_ = {query.jobs.begin(), query.jobs.end()};
    QStringList unwanted;
    model_.forEach([&](const Run& run) {
        if (!matches(run)) {
            unwanted.append(run.id);
        }
    });
    reload();
    model_.merge({}, unwanted);
}

void RunFeed::suspend() {
    query_.reset();
}

void RunFeed::clear() {
    suspend();
    model_.replace({});
}

void RunFeed::reload() {
    superseded_ = loading_;
    if (loading_ || !query_ || !session_.isConnected()) {
        return;
    }
    loading_ = true;
    changedJobs_.clear();
    jobsWithWaitingRuns_.clear();
    meanwhile_.clear();
    session_.ask(
        this, [query = *query_](client::Console& console) { return console.runs(query); },
        [this, began = BootClock::now()](std::vector<Run> runs) {
            nextQueueReading_ = BootClock::now() + 10 * (BootClock::now() - began);
            finishLoading(std::move(runs), {});
        },
        [this](const QString& problem) { finishLoading({}, problem); });
}

void RunFeed::finishLoading(std::vector<Run> runs, const QString& problem) {
    loading_ = false;
    problem_ = problem;
    if (superseded_ || !query_) {
        reload();
        return;
    }
    if (problem.isEmpty()) {
        for (const Run& run : runs) {
            if (run.outcome == Outcome::Queued) {
                jobsWithWaitingRuns_ += run.job;
            }
        }
        // What is newer than the reading joins it first, so that a selected row is never dropped.
        for (const Run& run : meanwhile_) {
            if (const Run* shown = model_.find(run.id)) {
                runs.push_back(*shown);
            }
        }
        model_.replace(std::move(runs));
    }
    add(std::exchange(meanwhile_, {}));
}

void RunFeed::take(const client::Update& update) {
    if (!query_) {
        return;
    }
    if (loading_) {
        meanwhile_.insert(meanwhile_.end(), update.runs.begin(), update.runs.end());
    }
    add(update.runs);
    if (query_->wants(Outcome::Queued)) {
        followWaitingRuns(update.jobs);
    }
}

void RunFeed::followWaitingRuns(const std::vector<client::JobStatus>& changed) {
    for (const client::JobStatus& job : changed) {
        changedJobs_ += job.name;
        if (covers(job.name) && (job.queued > 0 || (job.hasDelayedRuns && query_->withDelayed))) {
            jobsWithWaitingRuns_ += job.name;
        }
    }
    if (!loading_ && BootClock::now() >= nextQueueReading_ && changedJobs_.intersects(jobsWithWaitingRuns_)) {
        reload();
    }
}

void RunFeed::add(const std::vector<Run>& runs) {
    QHash<QString, const Run*> latest;
    for (const Run& run : runs) {
        const Run* known = latest.value(run.id, model_.find(run.id));
        if (known == nullptr || client::isFinal(run.outcome) || !client::isFinal(known->outcome)) {
            latest.insert(run.id, &run);
        }
    }
    std::vector<Run> matching;
    QStringList unwanted;
    for (const Run* run : latest) {
        matches(*run) ? matching.push_back(*run) : unwanted.append(run->id);
    }
    model_.merge(std::move(matching), unwanted);
    trim();
}

void RunFeed::trim() {
    const qsizetype excess = model_.total() - query_->limit;
    if (excess <= query_->limit / 10) {
        return;
    }
    QStringList oldest;
    for (const Run* run : model_.inOrder()) {
        if (oldest.size() < excess && run->outcome != Outcome::Running) {
            oldest.append(run->id);
        }
    }
    model_.merge({}, oldest);
}

bool RunFeed::matches(const Run& run) const {
    return covers(run.job) && query_->wants(run.outcome) &&
           !(query_->since && run.finishedAt && run.finishedAt < query_->since) &&
           !(query_->until && startOf(run) > query_->until);
}

} // namespace solocron::ui
