#include "core/node/scenes.h"

#include <QFile>
#include <QSet>

namespace solocron::test {

std::vector<Start> starts(const Cluster& cluster, const QString& job) {
    std::vector<Start> all;
    for (const QString& line : cluster.lines(job + ".starts")) {
        const QStringList words = line.split(' ');
        all.push_back(
            {words.at(0), words.at(1), words.at(2).toLongLong(), words.at(3).toInt(), words.value(4)});
    }
    return all;
}

std::vector<Start> awaitStarts(const Cluster& cluster, const QString& job, size_t count) {
    await(QString("%1 starts of %2").arg(count).arg(job),
          [&] { return starts(cluster, job).size() >= count; });
    return starts(cluster, job);
}

void awaitMoreStarts(const Cluster& cluster, const QStringList& jobs, size_t count) {
    QHash<QString, size_t> before;
    for (const QString& job : jobs) {
        before.insert(job, starts(cluster, job).size());
    }
    for (const QString& job : jobs) {
        awaitStarts(cluster, job, before[job] + count);
    }
}

QString repeatedStart(const Cluster& cluster, const QString& job) {
    QSet<QString> seen;
    qint64 lastToken = 0;
    for (const Start& start : starts(cluster, job)) {
        if (seen.contains(start.scheduledAt) || std::exchange(lastToken, start.token) >= start.token) {
            return job + " started twice, or with an old token, for " + start.scheduledAt;
        }
        seen.insert(start.scheduledAt);
    }
    return {};
}

QString unaccounted(const std::vector<Run>& records, Duration period) {
    for (size_t i = 0; i < records.size(); ++i) {
        const Run& run = records[i];
        const Instant last = run.lastScheduledAt.value_or(run.scheduledAt);
        if (last != run.scheduledAt + (run.count - 1) * period ||
            (i + 1 < records.size() && records[i + 1].scheduledAt != last + period)) {
            return run.job + " has a gap or a repeat after " + formatScheduled(run.scheduledAt);
        }
    }
    return records.empty() ? "there are no records" : QString();
}

bool isAlive(const QString& pid) {
    QFile status("/proc/" + pid + "/stat");
    return status.open(QIODevice::ReadOnly) && !status.readAll().contains(") Z ");
}

} // namespace solocron::test
