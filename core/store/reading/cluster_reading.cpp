#include "store/reading/cluster_reading.h"

#include <algorithm>

namespace solocron::store {
namespace {

/// As in lib/queue.lua: a queued run's score is its `ready_at`, less this unless it is a backfill.
constexpr qint64 queueHeadStart = 1'000'000'000'000;

redis::Command firstByScore(const QByteArray& key, const QByteArray& least, const QByteArray& most,
                            int count) {
    return commandOn("ZRANGEBYSCORE", key,
                     {least, most, "WITHSCORES", "LIMIT", "0", QByteArray::number(count)});
}

std::vector<std::pair<QString, Health>> unwellIn(const redis::Reply& verdicts) {
    std::vector<std::pair<QString, Health>> unwell;
    for (size_t index = 0; index + 1 < verdicts.items.size(); index += 2) {
        if (const uint number = verdicts[index + 1].bytes.toUInt(); number < healthNames.size()) {
            unwell.emplace_back(verdicts[index].text(), static_cast<Health>(number));
        }
    }
    return unwell;
}

std::optional<Instant> instantAt(const redis::Reply& fields, size_t index) {
    const qint64 ms = index < fields.items.size() ? fields[index].bytes.toLongLong() : 0;
    return ms > 0 ? std::optional(fromEpochMs(ms)) : std::nullopt;
}

/// The replies to askBacklog(), in order.
enum BacklogReply : size_t {
    QueuedCount,
    BackfillCount,
    DueCount,
    FirstQueued,
    FirstDue,
    OwnPause,
    BacklogReplies
};

void askBacklog(std::vector<redis::Command>& commands, const Keys& keys, const QString& job, Instant now) {
    const QByteArray present = QByteArray::number(epochMs(now));
    const QByteArray presentAhead = QByteArray::number(epochMs(now) - queueHeadStart);
    const QByteArray laneBorder = QByteArray::number(epochMs(now) - queueHeadStart / 2);
    commands.push_back(commandOn("ZCOUNT", keys.queue(job), {"-inf", presentAhead}));
    commands.push_back(commandOn("ZCOUNT", keys.queue(job), {laneBorder, present}));
    commands.push_back(commandOn("ZCOUNT", keys.delayed(job), {"-inf", present}));
    commands.push_back(firstByScore(keys.queue(job), "-inf", presentAhead, 1));
    commands.push_back(firstByScore(keys.delayed(job), "-inf", present, 1));
    commands.push_back(commandOn("HGET", keys.pauses(), {job.toUtf8()}));
}

Backlog backlogIn(const redis::Reply* replies, const QString& job, const Meta& meta) {
    const auto ageOf = [&meta](const redis::Reply& first, qint64 headStart) {
        return first.items.empty() ? 0ms : meta.now - fromEpochMs(first[1].bytes.toLongLong() + headStart);
    };
    const auto holds = [&meta](const std::optional<Pause>& pause) {
        return pause && pause->holdsAt(meta.now);
    };
    const bool isPaused = holds(meta.pause) || holds(parsePause(replies[OwnPause].bytes));
    return {job, replies[QueuedCount].number() + replies[BackfillCount].number() + replies[DueCount].number(),
            isPaused ? 0ms
                     : std::max(ageOf(replies[FirstQueued], queueHeadStart), ageOf(replies[FirstDue], 0))};
}

Task<std::vector<Backlog>> readBacklogs(Store* store, Meta meta) {
    const Keys& keys = store->keys();
    std::vector<redis::Command> commands;
    commands.push_back(firstByScore(keys.waiting(), "-inf", "+inf", ClusterReading::mostJobs));
    commands.push_back(
        firstByScore(keys.delays(), "-inf", QByteArray::number(epochMs(meta.now)), ClusterReading::mostJobs));
    const Replies lists = co_await pipeline(&store->redis(), commands);
    commands.clear();
    QStringList jobs;
    for (const redis::Reply& list : lists) {
        for (size_t index = 0; index < list.items.size(); index += 2) {
            jobs += list[index].text();
        }
    }
    jobs.removeDuplicates();
    jobs = jobs.mid(0, ClusterReading::mostJobs);
    for (const QString& job : std::as_const(jobs)) {
        askBacklog(commands, keys, job, meta.now);
    }
    const Replies replies = co_await pipeline(&store->redis(), std::move(commands));
    std::vector<Backlog> backlogs;
    backlogs.reserve(jobs.size());
    for (qsizetype index = 0; index < jobs.size(); ++index) {
        backlogs.push_back(backlogIn(&replies[index * BacklogReplies], jobs[index], meta));
    }
    co_return backlogs;
}

} // namespace

Task<ClusterReading> readCluster(Store* store) {
    Queries queries(*store);
    ClusterReading reading;
    reading.meta = co_await queries.meta();
    reading.nodes = co_await queries.nodes();
    reading.health = co_await queries.healthCounts();
    const QByteArray firstUnwell = QByteArray::number(static_cast<int>(Health::Unserved));
    const redis::Command askUnwell =
        firstByScore(store->keys().verdicts(), firstUnwell, "+inf", ClusterReading::mostJobs);
    const redis::Reply verdicts = co_await ask(&store->redis(), askUnwell);
    reading.unwell = unwellIn(verdicts);
    reading.backlogs = co_await readBacklogs(store, reading.meta);
    const std::vector<UndeliveredAlert> undelivered = co_await queries.undeliveredAlerts();
    reading.undeliveredAlerts = std::ssize(undelivered);
    co_return reading;
}

Task<std::vector<JobTimes>> readJobTimes(Store* store, QStringList jobs) {
    std::vector<redis::Command> commands;
    for (const QString& job : std::as_const(jobs)) {
        commands.push_back(commandOn("HMGET", store->keys().job(job), {"defined_at", "succeeded_at"}));
    }
    const Replies replies = co_await pipeline(&store->redis(), std::move(commands), WrongType::GiveNil);
    std::vector<JobTimes> times;
    times.reserve(replies.size());
    for (const redis::Reply& reply : replies) {
        times.push_back({instantAt(reply, 0), instantAt(reply, 1)});
    }
    co_return times;
}

} // namespace solocron::store
