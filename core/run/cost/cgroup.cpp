#include "run/cost/cgroup.h"

#include "base/error.h"
#include "run/cost/kernel_text.h"

#include <QDir>

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace solocron::run {
namespace {

/// Root may write to every cgroup, so permissions do not show whose it is.
bool isMarkedDelegated(const QByteArray& folder) {
    char mark = 0;
    return getxattr(folder.constData(), "user.delegate", &mark, 1) == 1 && mark == '1';
}

bool makeCgroup(const QByteArray& folder) {
    return mkdir(folder.constData(), 0755) == 0 || errno == EEXIST;
}

bool holdsOtherProcesses(const QByteArray& folder) {
    return std::ranges::any_of(readKernelText(folder + "/cgroup.procs").split('\n'),
                               [](const QByteArray& id) { return !id.isEmpty() && id.toInt() != getpid(); });
}

/// With `memory.oom.group`, the kernel kills all of the command and not just its largest process.
bool limitMemory(const QByteArray& folder, qint64 bytes) {
    // A kernel that does not count swap lacks this file.
    writeKernelText(folder + "/memory.swap.max", "0");
    return writeKernelText(folder + "/memory.oom.group", "1") &&
           writeKernelText(folder + "/memory.max", QByteArray::number(bytes));
}

} // namespace

QString delegatedCgroup(const QString& membershipFile, const QString& mount) {
    for (const QByteArray& line : readKernelText(QFile::encodeName(membershipFile)).split('\n')) {
        if (line.startsWith("0::") && isMarkedDelegated(QFile::encodeName(mount) + line.sliced(3))) {
            return mount + QFile::decodeName(line.sliced(3));
        }
    }
    return {};
}

void occupyCgroup(const QString& folder) {
    const QByteArray path = QFile::encodeName(folder);
    if (!QFile::exists(folder + "/memory.peak")) {
        throw Error(folder + " has no memory.peak: it must be a version 2 cgroup with the memory controller, "
                             "on Linux 5.19 or later");
    }
    if (holdsOtherProcesses(path)) {
        throw Error(folder + " holds other processes, so its children cannot have the memory controller");
    }
    if (!makeCgroup(path + "/node") || !writeKernelText(path + "/node/cgroup.procs", "0")) {
        const QString cause = qt_error_string(errno);
        throw Error(QString("cannot move the node into %1/node: %2").arg(folder, cause));
    }
    if (!writeKernelText(path + "/cgroup.subtree_control", "+memory")) {
        const QString cause = qt_error_string(errno);
        throw Error(QString("cannot turn on the memory controller in %1: %2").arg(folder, cause));
    }
}

QByteArrayList leftoverRunCgroups(const QString& folder) {
    QByteArrayList leftovers;
    for (const QString& name : QDir(folder).entryList({"run-*"}, QDir::Dirs)) {
        leftovers += QFile::encodeName(folder + '/' + name);
    }
    return leftovers;
}

RunCgroup::RunCgroup(const QString& parent, const QString& name, std::optional<qint64> memoryLimit)
    : folder(QFile::encodeName(parent + "/run-" + name)), memoryLimit(memoryLimit) {}

int RunCgroup::create() const {
    const QByteArray members = folder + "/cgroup.procs";
    if (!makeCgroup(folder) || (memoryLimit && !limitMemory(folder, *memoryLimit))) {
        return -1;
    }
    return open(members.constData(), O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
}

CgroupUsage RunCgroup::usage() const {
    CgroupUsage usage;
    if (const auto microseconds = numberAfter(readKernelText(folder + "/cpu.stat"), "usage_usec ")) {
        usage.cost.cpuTime = Duration(*microseconds / 1000);
    }
    usage.cost.peakMemory = numberAfter(readKernelText(folder + "/memory.peak"), "");
    if (memoryLimit) {
        // A kill with no `oom` here came from a limit further up, or from the machine's.
        const QByteArray events = readKernelText(folder + "/memory.events");
        usage.hasPassedLimit = numberAfter(events, "oom ") > 0 && numberAfter(events, "oom_kill ") > 0;
    }
    return usage;
}

} // namespace solocron::run
