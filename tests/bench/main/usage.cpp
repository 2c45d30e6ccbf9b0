#include "bench/main/usage.h"

#include <QDir>

#include <ctime>
#include <unistd.h>

namespace solocron::bench {
namespace {

struct ProcessUsage {
    qint64 pid = 0;
    qint64 parent = 0;
    bool isGuard = false;
    qint64 reapedTicks = 0;
    qint64 residentPages = 0;
};

QByteArray firstLineOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readLine() : QByteArray();
}

std::vector<ProcessUsage> allProcesses() {
    std::vector<ProcessUsage> all;
    for (const QString& pid : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs, QDir::Unsorted)) {
        const QByteArray line = firstLineOf("/proc/" + pid + "/stat");
        const QByteArrayList afterName = line.mid(line.lastIndexOf(')') + 2).split(' ');
        // Numbered as in proc(5).
        const auto field = [&](int number) { return afterName.value(number - 3).toLongLong(); };
        all.push_back({pid.toLongLong(), field(4), line.contains("(solocron-guard)"), field(16) + field(17),
                       field(24)});
    }
    return all;
}

double secondsOfTicks(qint64 ticks) {
    return double(ticks) / double(sysconf(_SC_CLK_TCK));
}

/// /proc counts in steps of 10 ms, which is a tenth of what Redis uses in a short run.
double ownSeconds(qint64 pid) {
    clockid_t clock = 0;
    timespec used{};
    const bool isAlive = clock_getcpuclockid(pid_t(pid), &clock) == 0 && clock_gettime(clock, &used) == 0;
    return isAlive ? double(used.tv_sec) + double(used.tv_nsec) / 1e9 : 0;
}

} // namespace

double cpuSeconds(const QList<qint64>& pids) {
    double seconds = 0;
    for (const ProcessUsage& process : allProcesses()) {
        if (pids.contains(process.pid) || pids.contains(process.parent)) {
            seconds += ownSeconds(process.pid) + secondsOfTicks(process.reapedTicks);
        }
    }
    return seconds;
}

double machineCpuSeconds() {
    const QByteArrayList fields = firstLineOf("/proc/stat").simplified().split(' ');
    qint64 ticks = 0;
    for (const int busy : {1, 2, 3, 6, 7, 8}) {
        ticks += fields.value(busy).toLongLong();
    }
    return secondsOfTicks(ticks);
}

QList<double> residentMb(const QList<qint64>& nodes) {
    QList<double> sizes(nodes.size());
    for (const ProcessUsage& process : allProcesses()) {
        if (const qsizetype node = nodes.indexOf(process.isGuard ? process.parent : process.pid); node >= 0) {
            sizes[node] += double(process.residentPages * sysconf(_SC_PAGESIZE)) / (1 << 20);
        }
    }
    return sizes;
}

} // namespace solocron::bench
