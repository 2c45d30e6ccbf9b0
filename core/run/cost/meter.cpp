#include "run/cost/meter.h"

#include "base/log.h"
#include "base/shortage.h"
#include "job/cost_text.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace solocron::run {
namespace {

constexpr Duration longestBriefRun = 250ms;
constexpr qsizetype mostBriefJobs = 100'000;

Duration cpuTimeIn(const rusage& usage) {
    const qint64 microseconds = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1'000'000 +
                                usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
    return Duration((microseconds + 500) / 1000);
}

/// A process begins with the node's peak as its own, so only a peak well above that is the command's.
bool isAboveNodesPeak(qint64 kib) {
    thread_local qint64 nodesKib = 0;
    const auto isAbove = [&] { return kib > nodesKib + nodesKib / 8; };
    if (rusage node{}; isAbove() && getrusage(RUSAGE_SELF, &node) == 0) {
        nodesKib = node.ru_maxrss;
    }
    return isAbove();
}

/// In the unit that the job is likely to have written.
QString limitText(qint64 bytes) {
    constexpr qint64 megabyte = 1'000'000;
    return bytes % megabyte == 0 && bytes % (1 << 20) != 0 ? QString("%1MB").arg(bytes / megabyte)
                                                           : formatSize(bytes);
}

} // namespace

void Meters::useCgroup(const QString& folder) {
    cgroup_ = folder;
    spent_ = leftoverRunCgroups(folder);
    removeSpentCgroups();
}

std::optional<RunCgroup> Meters::cgroupFor(const Job& job, const QString& runId) {
    if (cgroup_.isEmpty() || (!job.command->memoryLimit && briefJobs_.contains(job.name))) {
        return {};
    }
    // A run that waited for room is started again, while its first cgroup is being removed.
    return RunCgroup(cgroup_, runId + '.' + QString::number(++cgroupsNamed_), job.command->memoryLimit);
}

void Meters::noteLength(const QString& job, BootClock::duration length) {
    if (cgroup_.isEmpty()) {
        return;
    }
    if (briefJobs_.size() >= mostBriefJobs) {
        briefJobs_.clear();
    }
    if (length < longestBriefRun) {
        briefJobs_.insert(job);
    } else {
        briefJobs_.remove(job);
    }
}

/// On another thread, since a removal waits for any process that is entering a cgroup.
void Meters::removeSpentCgroups() {
    if (isRemoving_ || spent_.isEmpty()) {
        return;
    }
    const auto folders = std::make_shared<std::vector<QByteArray>>(spent_.begin(), spent_.end());
    const auto remove = [folders] {
        std::erase_if(*folders, [](const QByteArray& folder) {
            return rmdir(folder.constData()) == 0 || errno == ENOENT;
        });
    };
    const auto done = [this, folders, tried = spent_.size()](const Errands::ThreadHold&) {
        const bool hasMore = spent_.size() > tried;
        spent_ = spent_.sliced(tried) + QByteArrayList(folders->begin(), folders->end());
        isRemoving_ = false;
        if (hasMore) {
            removeSpentCgroups();
        }
    };
    try {
        removals_.run(remove, done);
        isRemoving_ = true;
    } catch (const Shortage&) { // NOLINT(bugprone-empty-catch): the end of the next run tries again.
    }
}

Meter::Meter(Meters& meters, const Job& job, const QString& runId)
    : meters_(meters), job_(job.name), memoryLimit_(job.command->memoryLimit),
      cgroup_(meters.cgroupFor(job, runId)) {}

Meter::~Meter() {
    meters_.sampler_.remove(ticket_);
    if (cgroup_) {
        meters_.spent_ += cgroup_->folder;
        meters_.removeSpentCgroups();
    }
}

void Meter::begin(pid_t session, int cgroupError, Kill kill) {
    begunAt_ = BootClock::now();
    if (cgroup_ && cgroupError == 0) {
        return;
    }
    if (cgroup_ && !std::exchange(meters_.hasWarned_, true)) {
        log::warning("a command could not have a cgroup, so it is sampled; this is logged only once",
                     {{"job", job_}, {"error", qt_error_string(cgroupError)}});
    }
    const auto sampled = [this, kill = std::move(kill)](const TreeSample& sample,
                                                        const std::vector<pid_t>& sessions) {
        // A process that has just exited shows no memory.
        raise({sample.cpuTime, sample.peakMemory > 0 ? std::optional(sample.peakMemory) : std::nullopt});
        if (sample.hasPassedLimit) {
            hasPassedLimit_ = true;
            kill(sessions);
        }
    };
    ticket_ = meters_.sampler_.add({session, memoryLimit_, sampled});
}

void Meter::exited(const rusage& usage) {
    raise({.cpuTime = cpuTimeIn(usage)});
    if (isAboveNodesPeak(usage.ru_maxrss)) {
        raise({.peakMemory = usage.ru_maxrss * 1024});
    } else if (!cost_.peakMemory) {
        // All that is known of a small command that was never sampled is how many pages it touched.
        const qint64 touched = (usage.ru_minflt + usage.ru_majflt) * sysconf(_SC_PAGESIZE);
        cost_.peakMemory = std::min<qint64>(touched, usage.ru_maxrss * 1024);
    }
}

void Meter::end() {
    if (!begunAt_) {
        return;
    }
    meters_.noteLength(job_, BootClock::now() - *begunAt_);
    if (ticket_ != 0) {
        meters_.sampler_.remove(ticket_);
        return;
    }
    const CgroupUsage usage = cgroup_->usage();
    cost_.cpuTime = usage.cost.cpuTime ? usage.cost.cpuTime : cost_.cpuTime;
    cost_.peakMemory = usage.cost.peakMemory ? usage.cost.peakMemory : cost_.peakMemory;
    hasPassedLimit_ = usage.hasPassedLimit;
}

QString Meter::excess() const {
    return hasPassedLimit_ ? "killed for passing its memory_limit of " + limitText(*memoryLimit_) : QString();
}

/// Each source misses something, and none counts too much.
void Meter::raise(const RunCost& atLeast) {
    cost_.cpuTime = std::max(cost_.cpuTime, atLeast.cpuTime);
    cost_.peakMemory = std::max(cost_.peakMemory, atLeast.peakMemory);
}

} // namespace solocron::run
