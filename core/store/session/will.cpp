#include "store/session/will.h"

#include "base/log.h"
#include "job/public_json.h"
#include "store/named_lock.h"
#include "store/records.h"
#include "store/session/node_session.h"

namespace solocron::store {
namespace {

Task<> releaseLockOf(Store* store, Run run, Instant now) {
    const QByteArray key = store->keys().job(run.job);
    const redis::Command read{{"HGET", key, "definition"}, key};
    const redis::Reply definition = co_await store->redis().call(read);
    const Job job = jobFromPublicJson(run.job, definition.bytes);
    if (job.lock && run.fencingToken && run.startedAt) {
        const LockHolder holder{run.node, run.job, *run.fencingToken};
        NamedLock lock(store->redis(), *job.lock, holder);
        lock.assumeTaken(now - *run.startedAt);
        co_await lock.release();
    }
}

Task<> releaseLocks(Store* store, QString holder) {
    const Instant now = co_await store->time();
    const auto running = co_await store->readHash(store->keys().running(holder));
    std::vector<Task<>> releases;
    for (const auto& [id, record] : running) {
        if (const auto run = parseRun(record)) {
            releases.push_back(releaseLockOf(store, *run, now));
        }
    }
    try {
        co_await awaitAll(std::move(releases));
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): such a lock expires; the leases still matter
    }
}

} // namespace

QByteArray Will::serialize() const {
    return space.toUtf8() + '\n' + holder.toUtf8() + ' ' + QByteArray::number(application) + '\n' +
           redis.serialize();
}

Will Will::deserialize(const QByteArray& bytes) {
    const QByteArrayList lines = bytes.split('\n');
    if (lines.size() < 3) {
        throw InputError("this program is started by solocron-guard, and takes its input from there");
    }
    const QByteArrayList holder = lines[1].split(' ');
    return {redis::Settings::deserialize(lines.mid(2).join('\n')), lines[0], holder[0],
            holder.value(1).toInt()};
}

Task<> execute(Will will) {
    Store store(will.redis, will.space);
    // Locks go first, so that whoever gets a lease next finds the lock free.
    co_await releaseLocks(&store, will.holder);
    const QByteArrayList arguments{will.holder.toUtf8()};
    const Notices notices{.onFailed = [](const QString& job, const QString& error) {
        log::error("cannot record a dead node's run: unexpected data is stored in Redis",
                   {{"job", job}, {"error", error}});
    }};
    for (bool more = true; more;) {
        const redis::Reply reply = co_await store.run("node/die", arguments, 0);
        notices.deliver("node/die", reply[1], {});
        more = reply[0].number() == 1;
    }
}

} // namespace solocron::store
