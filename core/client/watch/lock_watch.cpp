#include "client/watch/lock_watch.h"

#include "client/diagnosis/wording.h"
#include "client/reading/group_reader.h"

namespace solocron::client {
namespace {

constexpr int namedLockSlice = 100;
constexpr size_t watchedKeyLimit = 2000;
/// Of 2,000 keys each. A new pattern gets more, so that it shows its keys at once.
constexpr int scanSteps = 3;
constexpr int firstScanSteps = 30;

} // namespace

void LockWatch::setPatterns(const QList<WatchPattern>& patterns) {
    watched_.clear();
    for (const WatchPattern& pattern : patterns) {
        watched_.push_back(std::make_shared<Watched>(Watched{KeyScan(pattern)}));
    }
}

Task<LockListing> LockWatch::read() {
    const std::vector<std::shared_ptr<Watched>> patterns = watched_;
    QString problem;
    for (const auto& watched : patterns) {
        const QString trouble = co_await advance(watched);
        problem = trouble.isEmpty() ? problem : trouble;
    }
    std::vector<LockKey> keys = mirror_.takeLikelyLocks();
    addNamedLocks(keys);
    for (const auto& watched : patterns) {
        for (const auto& [name, key] : watched->keys) {
            keys.push_back(key);
        }
    }
    LockListing listing = co_await readLocks(&context_, std::move(keys), mirror_.fleet());
    listing.problem = sentence(problem.isEmpty() ? listing.problem : problem);
    remember(listing);
    const QSet<QString> groups = mirror_.likelyGroups();
    const std::vector<LockStatus> busy = co_await readBusyGroups(&context_, groups);
    listing.locks.insert(listing.locks.begin(), busy.begin(), busy.end());
    co_return listing;
}

Task<QString> LockWatch::advance(std::shared_ptr<Watched> watched) {
    try {
        for (int steps = std::exchange(watched->isNew, false) ? firstScanSteps : scanSteps; steps > 0;
             --steps) {
            const std::vector<LockKey> found = co_await watched->scan.step(&context_);
            for (const LockKey& key : found) {
                if (watched->keys.size() == watchedKeyLimit) {
                    co_return QString("a pattern matches more than %1 keys, and only that many are shown")
                        .arg(watchedKeyLimit);
                }
                watched->keys.emplace(key.key, key);
            }
            if (watched->scan.isAtStart()) {
                break;
            }
        }
    } catch (const RedisError& error) {
        if (!error.isAnswer()) {
            throw;
        }
        co_return "cannot scan for a pattern: " + error.message();
    }
    co_return QString();
}

void LockWatch::addNamedLocks(std::vector<LockKey>& keys) {
    const QMap<QString, LockKey>& named = mirror_.namedLocks();
    auto next = named.upperBound(sliceEnd_);
    for (int left = namedLockSlice; left > 0 && next != named.end(); --left, ++next) {
        keys.push_back(*next);
        sliceEnd_ = next.key();
    }
    if (next == named.end()) {
        sliceEnd_.clear();
    }
    if (!held_.isEmpty()) {
        std::ranges::copy_if(named, std::back_inserter(keys),
                             [this](const LockKey& key) { return held_.contains({key.db, key.key}); });
    }
}

void LockWatch::remember(const LockListing& listing) {
    held_.clear();
    for (const LockStatus& lock : listing.locks) {
        held_.insert({lock.db, lock.key});
    }
    for (const auto& watched : watched_) {
        std::erase_if(watched->keys,
                      [this](const auto& known) { return !held_.contains({known.second.db, known.first}); });
    }
}

} // namespace solocron::client
