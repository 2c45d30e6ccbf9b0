#include "run/cost/tree_sample.h"

#include "run/cost/kernel_text.h"

#include <linux/kcmp.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <initializer_list>

namespace solocron::run {
namespace {

/// If all but the largest process hold less than this, what they share with it does not matter.
constexpr qint64 negligibleBytes = 1 << 20;

struct ProcessMemory {
    pid_t id = 0;
    pid_t parent = 0;
    /// What no file backs: resident, or swapped out. Shared pages count in full.
    qint64 held = 0;
    qint64 mappedFiles = 0;
    qint64 highestResident = 0;
};

QByteArray processFile(pid_t process, const char* name) {
    return readKernelText("/proc/" + QByteArray::number(process) + '/' + name);
}

qint64 bytesIn(const QByteArray& text, std::initializer_list<const char*> labels) {
    qint64 kib = 0;
    for (const char* label : labels) {
        kib += numberAfter(text, label).value_or(0);
    }
    return kib * 1024;
}

Duration cpuTimeOf(pid_t process) {
    // Fields 14 to 17 of proc(5). The name before them may hold any character.
    const QByteArray text = processFile(process, "stat");
    const QByteArrayList fields = text.sliced(text.lastIndexOf(')') + 1).split(' ');
    qint64 ticks = 0;
    for (const QByteArray& field : fields.mid(12, 4)) {
        ticks += field.toLongLong();
    }
    return Duration(ticks * 1000 / sysconf(_SC_CLK_TCK));
}

/// Between vfork and exec a child has its parent's memory, and /proc shows all of it for both.
bool borrowsParentsMemory(pid_t process, pid_t parent) {
    return syscall(SYS_kcmp, process, parent, KCMP_VM, 0, 0) == 0;
}

ProcessMemory memoryOf(pid_t process) {
    const QByteArray status = processFile(process, "status");
    return {.id = process,
            .parent = pid_t(numberAfter(status, "PPid:").value_or(0)),
            .held = bytesIn(status, {"RssAnon:", "RssShmem:", "VmSwap:"}),
            .mappedFiles = bytesIn(status, {"RssFile:"}),
            .highestResident = bytesIn(status, {"VmHWM:"})};
}

/// Each page divided among those who share it. The kernel walks the page tables for this, so it is costly.
qint64 sumOfShares(const std::vector<ProcessMemory>& processes) {
    qint64 sum = 0;
    for (const ProcessMemory& process : processes) {
        if (!borrowsParentsMemory(process.id, process.parent)) {
            // Another user's process does not show its shares, and one that has exited holds nothing.
            const QByteArray shares = processFile(process.id, "smaps_rollup");
            sum += shares.contains("Pss_Anon:") ? bytesIn(shares, {"Pss_Anon:", "Pss_Shmem:", "SwapPss:"})
                                                : memoryOf(process.id).held;
        }
    }
    return sum;
}

} // namespace

TreeSample sampleTree(const std::vector<pid_t>& processes, std::optional<qint64> memoryLimit,
                      qint64 peakSoFar) {
    TreeSample sample;
    std::vector<ProcessMemory> memories;
    qint64 held = 0;
    qint64 mostHeld = 0;
    qint64 mostMapped = 0;
    for (const pid_t process : processes) {
        sample.cpuTime += cpuTimeOf(process);
        const ProcessMemory& memory = memories.emplace_back(memoryOf(process));
        held += memory.held;
        mostHeld = std::max(mostHeld, memory.held);
        mostMapped = std::max(mostMapped, memory.mappedFiles);
        sample.peakMemory = std::max(sample.peakMemory, memory.highestResident);
    }
    const auto isOverLimit = [&] { return memoryLimit && held > *memoryLimit; };
    if (isOverLimit() || (held - mostHeld > negligibleBytes && held + mostMapped > peakSoFar)) {
        held = std::max(mostHeld, sumOfShares(memories));
    }
    if (isOverLimit()) {
        // The shares of the others grow when a process exits, so a sum that was read meanwhile is too high.
        held = std::max(mostHeld, std::min(held, sumOfShares(memories)));
    }
    sample.peakMemory = std::max(sample.peakMemory, held + mostMapped);
    sample.hasPassedLimit = isOverLimit();
    return sample;
}

} // namespace solocron::run
