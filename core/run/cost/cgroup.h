#pragma once

#include "job/run.h"

#include <QByteArrayList>

/// A version 2 cgroup that has been given to the node. The node lives in its child `node`, and each command
/// in a child of its own.
namespace solocron::run {

/// The folder of this process's cgroup, if systemd has marked it as delegated. Otherwise empty.
QString delegatedCgroup(const QString& membershipFile = "/proc/self/cgroup",
                        const QString& mount = "/sys/fs/cgroup");

/// Moves this process into the folder's child `node`, and turns on the memory controller for the children.
/// Call it before any other process is started. Throws Error with the cause.
void occupyCgroup(const QString& folder);

/// The folders of commands that an earlier node has left there.
QByteArrayList leftoverRunCgroups(const QString& folder);

struct CgroupUsage {
    RunCost cost;
    bool hasPassedLimit = false;
};

/// One command's cgroup. This is only its name and limit, so any thread may have a copy.
struct RunCgroup {
    RunCgroup(const QString& parent, const QString& name, std::optional<qint64> memoryLimit);

    /// Makes it, and gives a descriptor to which a process writes "0" to enter. -1, with errno, on failure.
    int create() const;
    CgroupUsage usage() const;

    QByteArray folder;
    std::optional<qint64> memoryLimit;
};

} // namespace solocron::run
