#include "store/reading/delayed_runs.h"

#include "store/arguments.h"
#include "store/reading/queries_pipeline.h"

#include <QSet>

#include <algorithm>

namespace solocron::store {
namespace {

constexpr qsizetype delayedPage = 1000;

/// Redis has the ids in hexadecimal.
QByteArray packedId(const QByteArray& id) {
    return QByteArray::number(id.toLongLong(), 16);
}

QByteArray unpackedId(const QByteArray& packed) {
    return QByteArray::number(packed.toLongLong(nullptr, 16));
}

redis::Command rangeWithScores(const QByteArray& key, qsizetype first, qsizetype count) {
    return commandOn("ZRANGE", key,
                     {QByteArray::number(first), QByteArray::number(first + count - 1), "WITHSCORES"});
}

} // namespace

/// The soonest runs found so far, with no records yet.
struct SoonestRuns {
    /// Nothing later is wanted. It comes forward once there are enough.
    Instant until;
    qsizetype limit;
    std::vector<DelayedRun> runs;

    /// True if the job's next page could matter.
    bool add(const QString& job, const redis::Reply& page, qsizetype asked) {
        for (size_t i = 0; i + 1 < page.items.size(); i += 2) {
            const Instant at = fromEpochMs(page[i + 1].number());
            if (at > until) {
                return false;
            }
            runs.push_back({at, unpackedId(page[i].bytes), job});
        }
        return std::ssize(page.items) == 2 * asked;
    }

    /// A run that moved between two pages was read twice.
    void trim() {
        const auto order = [](const DelayedRun& run) { return std::tie(run.at, run.id); };
        std::ranges::sort(runs, {}, order);
        runs.erase(std::ranges::unique(runs, {}, order).begin(), runs.end());
        if (std::ssize(runs) >= limit) {
            runs.resize(limit);
            until = runs.back().at - 1ms;
        }
    }
};

namespace {

Task<> gatherDelayed(redis::Client* redis, const Keys* keys, QStringList jobs, SoonestRuns* soonest) {
    for (qsizetype first = 0; first < soonest->limit && !jobs.isEmpty(); first += delayedPage) {
        const qsizetype count = std::min(delayedPage, soonest->limit - first);
        std::vector<redis::Command> commands;
        for (const QString& job : jobs) {
            commands.push_back(rangeWithScores(keys->delayed(job), first, count));
        }
        const Replies pages = co_await pipeline(redis, std::move(commands), WrongType::GiveNil);
        QStringList longer;
        for (qsizetype index = 0; index < jobs.size(); ++index) {
            if (soonest->add(jobs[index], pages[index], count)) {
                longer += jobs[index];
            }
        }
        jobs = longer;
    }
    soonest->trim();
}

/// Goes through the jobs by their soonest runs, until the rest have none that could matter.
Task<> gatherDelayedOfMany(redis::Client* redis, const Keys* keys, QSet<QString> wanted,
                           SoonestRuns* soonest) {
    constexpr qsizetype jobsAtOnce = 50;
    for (qsizetype first = 0, found = jobsAtOnce; found == jobsAtOnce; first += jobsAtOnce) {
        const redis::Command command = rangeWithScores(keys->delays(), first, jobsAtOnce);
        const redis::Reply page = co_await ask(redis, command);
        QStringList jobs;
        for (found = 0; 2 * found < std::ssize(page.items); ++found) {
            if (fromEpochMs(page[2 * found + 1].number()) > soonest->until) {
                break;
            }
            if (const QString job = page[2 * found].text(); wanted.isEmpty() || wanted.contains(job)) {
                jobs += job;
            }
        }
        co_await gatherDelayed(redis, keys, jobs, soonest);
    }
}

/// A job's name has nothing to escape. Empty unless the demand is an object.
QByteArray delayedRecord(const DelayedRun& run, const QByteArray& demand) {
    if (!demand.startsWith('{')) {
        return {};
    }
    const QByteArray at = argument(run.at);
    return R"({"id":")" + run.id + R"(","job":")" + run.job.toUtf8() +
           R"(","cause":"trigger","outcome":"queued","delayed":true,"scheduled_at":)" + at +
           R"(,"ready_at":)" + at + (demand == "{}" ? "" : ",") + demand.mid(1);
}

/// Leaves out the runs that have gone since.
Task<std::vector<DelayedRun>> withRecords(redis::Client* redis, const Keys* keys,
                                          std::vector<DelayedRun> runs) {
    constexpr qsizetype idsAtOnce = 200;
    std::vector<redis::Command> commands;
    for (size_t i = 0; i < runs.size(); ++i) {
        if (i == 0 || runs[i].job != runs[i - 1].job || commands.back().arguments.size() > idsAtOnce) {
            commands.push_back(commandOn("HMGET", keys->demands(runs[i].job)));
        }
        commands.back().arguments += packedId(runs[i].id);
    }
    const std::vector<redis::Command> asked = commands;
    const Replies replies = co_await pipeline(redis, std::move(commands), WrongType::GiveNil);
    auto run = runs.begin();
    for (size_t index = 0; index < asked.size(); ++index) {
        for (qsizetype item = 0; item + 2 < asked[index].arguments.size(); ++item, ++run) {
            run->record = delayedRecord(*run, replies[index][item].bytes);
        }
    }
    std::erase_if(runs, [](const DelayedRun& each) { return each.record.isEmpty(); });
    co_return runs;
}

} // namespace

Task<std::vector<DelayedRun>> readDelayedRuns(redis::Client* redis, const Keys* keys, QStringList jobs,
                                              Instant until, qsizetype limit) {
    SoonestRuns soonest{until, limit, {}};
    if (limit > 0 && jobs.size() == 1) {
        co_await gatherDelayed(redis, keys, jobs, &soonest);
    } else if (limit > 0) {
        const QSet<QString> wanted(jobs.begin(), jobs.end());
        co_await gatherDelayedOfMany(redis, keys, wanted, &soonest);
    }
    std::vector<DelayedRun> runs = co_await withRecords(redis, keys, std::move(soonest.runs));
    co_return runs;
}

Task<std::optional<DelayedRun>> findDelayedRun(redis::Client* redis, const Keys* keys, QString job,
                                               QByteArray id) {
    const QByteArrayList member{packedId(id)};
    std::vector<redis::Command> commands{commandOn("ZMSCORE", keys->delayed(job), member),
                                         commandOn("HGET", keys->demands(job), member)};
    const Replies replies = co_await pipeline(redis, std::move(commands));
    DelayedRun run{fromEpochMs(replies[0][0].number()), unpackedId(member.front()), job};
    run.record = delayedRecord(run, replies[1].bytes);
    co_return run.record.isEmpty() || replies[0][0].isNil() ? std::nullopt : std::optional(run);
}

} // namespace solocron::store
