#include "client/console.h"

#include "client/context.h"
#include "client/reading/group_reader.h"
#include "client/reading/lock_reader.h"
#include "job/public_json.h"
#include "store/named_lock.h"

namespace solocron::client {
namespace {

constexpr size_t matchLimit = 100'000;

/// Also adds the jobs' groups to `groups`.
Task<std::vector<LockKey>> keysOfJobs(Context* context, Fleet fleet, QSet<QString>* groups) {
    const QStringList names = co_await context->queries.jobNames();
    const store::Replies definitions = co_await context->queries.jobField(names, "definition");
    const std::vector<store::RunningRecord> running = co_await context->queries.running(fleet.holders);
    std::vector<LockKey> keys = leaseKeys(*context, running);
    for (qsizetype index = 0; index < names.size(); ++index) {
        const QByteArray& definition = definitions[index].bytes;
        if (!definition.contains("\"lock\"") && !definition.contains("\"group\"")) {
            continue;
        }
        const Job job = jobFromPublicJson(names[index], definition);
        if (const auto key = namedLockKey(*context, job)) {
            keys.push_back(*key);
        }
        if (job.group) {
            groups->insert(job.group->name);
        }
    }
    co_return keys;
}

Task<> addMatches(Context* context, WatchPattern pattern, std::vector<LockKey>* keys) {
    KeyScan scan(pattern);
    const size_t most = keys->size() + matchLimit;
    do {
        const std::vector<LockKey> found = co_await scan.step(context);
        std::ranges::copy(found, std::back_inserter(*keys));
        if (keys->size() > most) {
            throw InputError(QString("more than %1 keys match %2; give a narrower pattern")
                                 .arg(QString::number(matchLimit), pattern.glob));
        }
    } while (!scan.isAtStart());
}

/// Its one field names the holder, so deleting that field frees the lock only if it is still that holder's.
Task<bool> freeRedisson(redis::Client* redis, QByteArray key, QByteArray holder) {
    const redis::Command askSize = store::commandOn("HLEN", key);
    const redis::Reply size = co_await store::ask(redis, askSize);
    if (size.number() > 1) {
        throw Error(QString::fromUtf8(key) +
                    " is a Redisson read-write lock, which only Redisson can free safely");
    }
    const QByteArrayList fields{holder};
    const redis::Command remove = store::commandOn("HDEL", key, fields);
    const redis::Reply removed = co_await store::ask(redis, remove);
    co_return removed.number() == 1;
}

Task<LockStatus> requireLock(Context* context, QByteArray key, int db) {
    if (key.startsWith(context->store.keys().places({}))) {
        throw InputError(QString::fromUtf8(key) + " is a group; to free a place, cancel the run that has it");
    }
    const Fleet fleet = co_await context->fleet.withoutTables();
    const redis::Command askType = store::commandOn("TYPE", key);
    const redis::Reply type = co_await store::ask(context->database(db), askType);
    std::vector<LockKey> keys(1);
    keys[0].key = key;
    keys[0].db = db;
    const LockListing listing = co_await readLocks(context, keys, fleet);
    if (listing.locks.empty()) {
        const QString fault = type.bytes == "none" ? "does not exist" : "is not a lock";
        throw Error(QString("the key %1 %2 in database %3; nothing was changed")
                        .arg(QString::fromUtf8(key), fault, QString::number(db)));
    }
    co_return listing.locks.front();
}

} // namespace

Task<LockListing> Console::locks(QList<WatchPattern> patterns) {
    const Fleet fleet = co_await context_->fleet.withoutTables();
    QSet<QString> groups;
    std::vector<LockKey> keys = co_await keysOfJobs(context_.get(), fleet, &groups);
    for (const WatchPattern& pattern : std::as_const(patterns)) {
        co_await addMatches(context_.get(), pattern, &keys);
    }
    LockListing listing = co_await readLocks(context_.get(), keys, fleet);
    const std::vector<LockStatus> busy = co_await readBusyGroups(context_.get(), groups);
    listing.locks.insert(listing.locks.begin(), busy.begin(), busy.end());
    co_return listing;
}

Task<std::vector<Run>> Console::unlock(QByteArray key, std::optional<int> db, QByteArray value, bool force) {
    const QString name = QString::fromUtf8(key);
    const LockStatus lock = co_await requireLock(context_.get(), key, db.value_or(context_->ownDatabase()));
    if (lock.kind != LockKind::Lease && lock.kind != LockKind::Lock && !force) {
        throw Error(
            name + " is another program's key, and its holder may still be at work; --force frees it anyway");
    }
    bool freed = false;
    if (lock.kind == LockKind::Redisson) {
        freed = co_await freeRedisson(context_->database(lock.db), key, value);
    } else {
        freed = co_await store::unlock(context_->database(lock.db), key, std::nullopt, value);
    }
    if (!freed) {
        throw Error(name + " has another value, and was left alone; `solocron locks` shows who holds it now");
    }
    const QString detail =
        QString("database %1, value %2").arg(QString::number(lock.db), QString::fromUtf8(value.left(200)));
    const QString kind = nameOf(lock.kind);
    // The key may have changed hands between the two looks.
    const std::optional<qint64> token = lock.value == value ? lock.fencingToken : std::nullopt;
    std::vector<Run> going = co_await context_->operations.note("unlock", name, detail, token, kind);
    co_return going;
}

} // namespace solocron::client
