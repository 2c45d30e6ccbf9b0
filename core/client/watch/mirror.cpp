#include "client/watch/mirror.h"

#include "client/context.h"
#include "client/diagnosis/undelivered.h"
#include "client/health/evidence.h"
#include "client/health/health.h"
#include "client/health/stuck_firings.h"
#include "client/reading/history.h"

namespace solocron::client {
namespace {

constexpr qsizetype firstPage = 200;
constexpr qsizetype updatePage = 500;
constexpr int freshEntryLimit = 500;

auto judgedFieldsOf(const JobStatus& job) {
    return std::tuple(job.state, job.reason, job.pause, job.eligibleNodes, job.overdueReason, job.health,
                      job.healthReason);
}

} // namespace

Task<> Mirror::load() {
    auto readingNames = context_.queries.jobNames();
    Fleet fleet = co_await context_.fleet.whole();
    const QStringList names = co_await readingNames;
    pending_.runsStale = !firstMark_.isEmpty();
    firstMark_ = QByteArray::number(epochMs(fleet.meta.now) - 1) + "-0";
    marks_.clear();
    adopt(std::move(fleet));
    QStringList gone;
    for (const auto& [name, copy] : jobs_) {
        if (!std::ranges::binary_search(names, name)) {
            gone += name;
        }
    }
    std::ranges::for_each(gone, std::bind_front(&Mirror::drop, this));
    qsizetype first = 0;
    do {
        const qsizetype size = first == 0 ? firstPage : updatePage;
        std::vector<Task<>> reading;
        if (first == 0) {
            reading.push_back(readRunning(fleet_.holders));
            reading.push_back(readEvents());
            reading.push_back(readAlerts());
        }
        reading.push_back(readJobs(names.mid(first, size)));
        co_await awaitAll(std::move(reading));
        first += size;
        loading_ = first < names.size();
        if (!loading_) {
            // Only now is it known which of the jobs that others run after are missing.
            std::ranges::for_each(std::as_const(followers_),
                                  [this](const QSet<QString>& each) { doubted_ += each; });
        }
        co_await judge();
        flush(first == firstPage || first >= names.size());
    } while (first < names.size());
}

Task<bool> Mirror::refresh(QStringList changed, bool tick) {
    changed.removeAll(everyJob);
    const QStringList holders = fleet_.holders;
    auto readingFleet = context_.fleet.whole();
    std::vector<Task<>> reading;
    reading.push_back(readRunning(holders));
    reading.push_back(readEvents());
    if (tick) {
        reading.push_back(readAlerts());
    }
    do {
        const QStringList page = changed.mid(0, updatePage);
        changed.remove(0, page.size());
        reading.push_back(readJobs(page));
        for (const QString& job : page) {
            reading.push_back(readRecords(context_.store.keys().runs(job)));
            reading.push_back(readRecords(context_.store.keys().problems(job)));
        }
        co_await awaitAll(std::move(reading));
        reading.clear();
    } while (!changed.isEmpty());

    Fleet fleet = co_await readingFleet;
    if (fleet.meta.epoch != fleet_.meta.epoch || fleet.meta.server != fleet_.meta.server) {
        co_return false;
    }
    const bool withNodes = tick || !fleet.servesLike(fleet_);
    adopt(std::move(fleet));
    if (fleet_.holders != holders) {
        co_await readRunning(fleet_.holders);
    }
    if (tick) {
        doubtExpired();
    }
    co_await judge();
    flush(withNodes);
    co_return true;
}

Task<> Mirror::readRunning(QStringList holders) {
    std::vector<store::RunningRecord> running = co_await context_.queries.running(holders);
    QHash<QString, QString> gone;
    for (const store::RunningRecord& record : running_) {
        gone.insert(record.run.id, record.run.job);
    }
    for (const store::RunningRecord& record : running) {
        if (!gone.remove(record.run.id)) {
            pending_.runs.push_back(record.run);
            changed_ += record.run.job;
        }
    }
    for (const QString& job : std::as_const(gone)) {
        changed_ += job;
    }
    running_ = std::move(running);
    runningByJob_ = runningByJob(running_);
}

Task<> Mirror::readJobs(QStringList names) {
    std::vector<store::JobRecord> records = co_await context_.queries.jobs(names);
    auto record = records.begin();
    for (const QString& name : names) {
        if (record != records.end() && record->name == name) {
            keep(std::move(*record++));
        } else {
            drop(name);
        }
    }
}

Task<> Mirror::readRecords(QByteArray stream) {
    const std::vector<store::StreamEntry> entries =
        co_await context_.queries.newest(stream, marks_.value(stream, firstMark_), freshEntryLimit);
    pending_.runsStale |= entries.size() == freshEntryLimit;
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
        marks_.insert(stream, entry->id);
        if (auto run = runIn(*entry)) {
            ended_.push_back(std::move(*run));
        }
    }
}

Task<> Mirror::readEvents() {
    const std::vector<store::StreamEntry> entries =
        co_await context_.queries.newest(context_.store.keys().events(), eventMark_, freshEntryLimit);
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
        eventMark_ = entry->id;
        pending_.events.push_back(eventIn(*entry));
    }
}

Task<> Mirror::readAlerts() {
    pending_.undeliveredAlerts = co_await undeliveredAlertItems(&context_.queries);
}

void Mirror::adopt(Fleet fleet) {
    const auto pause = [](const Fleet& each) { return pauseHolding(each.meta.pause, each.meta.now, true); };
    const bool servesAlike = fleet.servesLike(fleet_);
    const bool pausedAlike = pause(fleet) == pause(fleet_);
    fleet_ = std::move(fleet);
    if (!servesAlike) {
        outdated_.clear();
    }
    if (!servesAlike || !pausedAlike) {
        doubtAll();
    }
}

void Mirror::keep(store::JobRecord record) {
    const QString name = record.name;
    JobCase& copy = jobs_[name];
    const bool redefined = copy.job.digest != record.digest;
    if (redefined && copy.job.definition) {
        unfollow(copy.job);
    }
    copy.job = statusFrom(record, &copy.job);
    copy.record = std::move(record);
    copy.record.definition.clear();
    copy.evidence.reset();
    if (redefined) {
        digests_.insert(name, copy.job.digest);
        outdated_.clear();
        namedLocks_.remove(name);
        if (const auto key = namedLockKey(context_, *copy.job.definition)) {
            namedLocks_.insert(name, *key);
        }
        for (const QString& leader : copy.job.definition->after) {
            followers_[leader] += name;
        }
    }
    if (copy.job.definition->lock) {
        stirredLocks_ += name;
    }
    changed_ += name;
}

void Mirror::drop(const QString& name) {
    if (const auto removed = jobs_.extract(name)) {
        unfollow(removed.mapped().job);
        digests_.remove(name);
        outdated_.clear();
        namedLocks_.remove(name);
        marks_.remove(context_.store.keys().runs(name));
        marks_.remove(context_.store.keys().problems(name));
        doubted_ += followers_.value(name);
        pending_.removedJobs += name;
    }
}

void Mirror::unfollow(const JobStatus& job) {
    for (const QString& leader : job.definition->after) {
        if (followers_[leader].remove(job.name) && followers_[leader].isEmpty()) {
            followers_.remove(leader);
        }
    }
}

JobCase* Mirror::find(const QString& name) {
    const auto copy = jobs_.find(name);
    return copy == jobs_.end() ? nullptr : &copy->second;
}

void Mirror::doubtAll() {
    for (const auto& [name, copy] : jobs_) {
        doubted_ += name;
    }
}

void Mirror::doubtExpired() {
    for (const auto& [name, copy] : jobs_) {
        if (fleet_.meta.now >= copy.judgedUntil || isCursorLate(copy.job, fleet_.meta.now)) {
            doubted_ += name;
        }
    }
}

/// The jobs that have changed or are doubted, and all that run after them.
std::vector<JobCase*> Mirror::takeDoubted() {
    QSet<QString> found = std::exchange(doubted_, {}) + changed_;
    std::vector<JobCase*> cases;
    for (QStringList open = found.values(); !open.isEmpty();) {
        const QString name = open.takeLast();
        if (JobCase* copy = find(name)) {
            cases.push_back(copy);
        }
        const QSet<QString> followers = followers_.value(name) - found;
        found += followers;
        open += followers.values();
    }
    return cases;
}

Task<> Mirror::judge() {
    const std::vector<JobCase*> cases = takeDoubted();
    std::vector<decltype(judgedFieldsOf({}))> before;
    for (JobCase* copy : cases) {
        before.push_back(judgedFieldsOf(copy->job));
        copy->job.running = runningByJob_.value(copy->job.name);
        judgeState(copy->job, copy->record, fleet_);
    }
    co_await gatherEvidence(&context_.store, cases, fleet_.meta.now);
    judgeHealth(cases, {std::bind_front(&Mirror::find, this), !loading_}, fleet_);
    for (size_t index = 0; index < cases.size(); ++index) {
        if (judgedFieldsOf(cases[index]->job) != before[index]) {
            changed_ += cases[index]->job.name;
        }
    }
}

Update Mirror::blankUpdate() const {
    return {.clock = fleet_.clock,
            .at = fleet_.meta.now,
            .loading = loading_,
            .namespacePause = pauseHolding(fleet_.meta.pause, fleet_.meta.now, true)};
}

void Mirror::flush(bool withNodes) {
    Update update = blankUpdate();
    for (const QString& name : std::exchange(changed_, {})) {
        const JobCase* copy = find(name);
        if (copy == nullptr) {
            continue;
        }
        if (std::ssize(update.jobs) == updatePage) {
            report_(std::exchange(update, blankUpdate()));
        }
        update.jobs.push_back(copy->job);
    }
    Update pending = std::exchange(pending_, {});
    update.removedJobs = std::move(pending.removedJobs);
    update.removedJobs.removeIf([this](const QString& name) { return jobs_.contains(name); });
    update.events = std::move(pending.events);
    update.undeliveredAlerts = std::move(pending.undeliveredAlerts);
    update.runsStale = pending.runsStale;
    update.runs = std::move(pending.runs);
    std::ranges::move(ended_, std::back_inserter(update.runs));
    ended_.clear();
    keepLatestOfEach(update.runs);
    sortNewestFirst(update.runs);
    std::ranges::reverse(update.runs);
    if (withNodes) {
        update.nodes = nodeStatuses(fleet_, digests_, outdated_);
    }
    if (withNodes || !update.jobs.empty() || !update.removedJobs.isEmpty() || !update.runs.empty() ||
        !update.events.empty()) {
        report_(update);
    }
}

QSet<QString> Mirror::likelyGroups() const {
    QSet<QString> groups;
    for (const auto& [name, copy] : jobs_) {
        if (copy.job.definition->group && (copy.job.queued > 0 || !copy.job.running.empty())) {
            groups += copy.job.definition->group->name;
        }
    }
    return groups;
}

std::vector<LockKey> Mirror::takeLikelyLocks() {
    std::vector<LockKey> keys = leaseKeys(context_, running_);
    for (LockKey& key : keys) {
        if (const JobCase* copy = find(key.job)) {
            key.length = copy->job.definition->lease;
            stirredLocks_ += key.job;
        }
    }
    for (const QString& job : std::exchange(stirredLocks_, {})) {
        if (namedLocks_.contains(job)) {
            keys.push_back(namedLocks_.value(job));
        }
    }
    return keys;
}

} // namespace solocron::client
