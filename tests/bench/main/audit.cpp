#include "bench/main/audit.h"

#include "node/options.h"
#include "store/records.h"

namespace solocron::bench {

/// What Redis holds on one job's firings, by the second that they were due.
struct Ledger {
    std::map<qint64, Outcome> outcomes;
    std::optional<qint64> cursor;
    qint64 trimmedBefore = 0;

    void add(const QByteArray& record) {
        const Run run = store::parseRun(record).value();
        for (qint64 index = 0; index < run.count; ++index) {
            outcomes[epochMs(run.scheduledAt) / 1000 + index] = run.outcome;
        }
    }

    QString explain(qint64 second) const {
        if (const auto found = outcomes.find(second); found != outcomes.end()) {
            return nameOf(found->second);
        }
        if (cursor && second >= *cursor) {
            return "pending";
        }
        return second < trimmedBefore ? "trimmed" : "unaccounted";
    }
};

namespace {

/// How many unsuccessful records a job keeps under the default limit; see docs/redis-keys.md.
size_t historyLengthFor(qint64 jobs) {
    return std::max<qint64>(1, node::Options().historyLimit / 4 / 256 / std::max<qint64>(jobs, 1));
}

Task<redis::Reply> readKey(redis::Client& redis, const QByteArrayList& arguments) {
    return redis.call({.arguments = arguments, .key = arguments[1], .deadline = 30s});
}

Ledger ledgerOf(const redis::Reply& history, const redis::Reply& queue, const redis::Reply& cursor,
                size_t historyLength) {
    Ledger ledger;
    for (const redis::Reply& entry : history.items) {
        ledger.add(entry[1][1].bytes);
    }
    if (history.items.size() >= historyLength) {
        ledger.trimmedBefore = ledger.outcomes.begin()->first;
    }
    for (const redis::Reply& record : queue.items) {
        ledger.add(record.bytes);
    }
    if (!cursor.isNil()) {
        ledger.cursor = cursor.number() / 1000;
    }
    return ledger;
}

} // namespace

Audit::Audit(const QString& url, Window window, double deadline)
    : redis_({.url = url}), window_(window), deadline_(deadline) {
    for (const char* name : {"did_not_run", "missed", "skipped", "lost", "queued", "pending", "trimmed",
                             "unchecked", "unaccounted"}) {
        counts_[name] = 0;
    }
}

void Audit::check(const QString& space, const QString& prefix, const Firings& firings) {
    constexpr size_t batchSize = 200;
    const store::Keys keys(space);
    const size_t historyLength = historyLengthFor(blockOn(readKey(redis_, {"SCARD", keys.jobs()})).number());
    std::vector<Task<>> batch;
    for (int job = 0; job < firings.jobs(); ++job) {
        const std::vector<qint64> gaps = firings.gaps(job, window_);
        counts_["did_not_run"] += std::ssize(gaps);
        if (gaps.empty() || now() > deadline_) {
            counts_["unchecked"] += std::ssize(gaps);
        } else {
            batch.push_back(checkJob(keys, prefix + QString::number(job), gaps, historyLength));
        }
        if (batch.size() == batchSize || job + 1 == firings.jobs()) {
            blockOn(awaitAll(std::exchange(batch, {})));
        }
    }
}

Task<> Audit::checkJob(store::Keys keys, QString job, std::vector<qint64> gaps, size_t historyLength) {
    Task<redis::Reply> readHistory = readKey(redis_, {"XRANGE", keys.problems(job), "-", "+"});
    Task<redis::Reply> readQueue = readKey(redis_, {"ZRANGE", keys.queue(job), "0", "-1"});
    Task<redis::Reply> readCursor = readKey(redis_, {"ZSCORE", keys.cursors(), job.toUtf8()});
    const redis::Reply history = co_await readHistory;
    const redis::Reply queue = co_await readQueue;
    const redis::Reply cursor = co_await readCursor;
    const Ledger ledger = ledgerOf(history, queue, cursor, historyLength);
    for (const qint64 second : gaps) {
        ++counts_[ledger.explain(second)];
    }
}

QJsonObject Audit::toJson() const {
    QJsonObject object;
    for (const auto& [name, count] : counts_) {
        object[name] = count;
    }
    return object;
}

} // namespace solocron::bench
