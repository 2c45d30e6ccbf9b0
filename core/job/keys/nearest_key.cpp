#include "job/keys/nearest_key.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace solocron {
namespace {

qsizetype editDistance(QStringView from, QStringView to) {
    std::vector<qsizetype> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const QChar character : from) {
        qsizetype diagonal = row[0]++;
        for (qsizetype i = 1; i <= to.size(); ++i) {
            const qsizetype replaced = diagonal + (character == to[i - 1] ? 0 : 1);
            diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
        }
    }
    return row.back();
}

/// Each line is one of our keys, and then what other schedulers call it.
constexpr const char* otherWordsForKeys = R"(after dependson needs requires parent
command cmd run exec script execstart args
description comment
dir cwd workdir workingdir workingdirectory directory
env environment vars variables
max_late startingdeadlineseconds misfiregracetime
memory_limit memory mem maxmemory
notify mailto email webhook onfailure alert alerts
overlap concurrency concurrencypolicy singleton
retries retry attempts maxretries backofflimit
retry_delay backoff
schedule cron crontab expression interval every when at time timing oncalendar fixedrate fixeddelay
spread jitter randomdelay
timeout activedeadlineseconds maxruntime timelimit
user runas
zone tz timezone crontz)";

QString ourWordFor(QString word) {
    word.remove('_').remove('-');
    for (const QString& line : QString(otherWordsForKeys).split('\n')) {
        if (const QStringList words = line.split(' '); words.contains(word)) {
            return words.first();
        }
    }
    return {};
}

} // namespace

QString nearestKey(const QStringList& known, const QString& word) {
    const QString lower = word.left(40).toLower();
    if (QString ours = ourWordFor(lower); known.contains(ours)) {
        return ours;
    }
    // A key that holds the word whole, as `keep_runs` does `keep`, beats one that is merely short.
    const auto isPart = [&](const QString& key) {
        return lower.size() > 2 && (key.contains(lower) || lower.contains(key));
    };
    const auto distanceTo = [&](const QString& key) {
        const qsizetype distance = editDistance(lower, key);
        return std::pair(isPart(key) ? std::min<qsizetype>(distance, 2) : distance,
                         key.left(1) != lower.left(1));
    };
    const QString& nearest = *std::ranges::min_element(known, {}, distanceTo);
    const auto [distance, startsOtherwise] = distanceTo(nearest);
    const qsizetype allowed = std::max<qsizetype>(startsOtherwise ? 1 : 2, lower.size() / 3);
    return isPart(nearest) || distance <= allowed ? nearest : QString();
}

} // namespace solocron
