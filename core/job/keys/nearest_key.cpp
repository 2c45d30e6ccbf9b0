#include "job/keys/nearest_key.h"

#include <QHash>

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

QString ourWordFor(const QString& word) {
    static const QHash<QString, QString> ours = [] {
        QHash<QString, QString> all;
        for (const QString row :
             {"schedule cron crontab expression interval every when at time timing oncalendar fixedrate "
              "fixeddelay",
              "command cmd run exec script execstart args", "zone tz timezone crontz",
              "env environment vars variables", "dir cwd workdir workingdir workingdirectory directory",
              "user runas", "retries retry attempts maxretries backofflimit", "retry_delay backoff",
              "overlap concurrency concurrencypolicy singleton", "spread jitter randomdelay",
              "after dependson needs requires parent", "notify mailto email webhook onfailure alert alerts",
              "memory_limit memory mem maxmemory", "max_late startingdeadlineseconds misfiregracetime",
              "timeout activedeadlineseconds maxruntime timelimit", "description comment"}) {
            const QStringList words = row.split(' ');
            for (const QString& other : words.mid(1)) {
                all.insert(other, words.first());
            }
        }
        return all;
    }();
    return ours.value(QString(word).remove('_').remove('-'));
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
