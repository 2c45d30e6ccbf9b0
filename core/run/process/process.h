#pragma once

#include "run/process/account.h"
#include "run/process/descriptor.h"
#include "run/process/guard_table.h"

#include <QByteArrayList>

#include <sys/resource.h>

#include <functional>
#include <optional>

namespace solocron::run {

struct Launch {
    QByteArrayList arguments;
    /// Where a program with no slash in its name is sought, as in PATH.
    QByteArray searchPath;
    /// Ends with a null pointer.
    const char* const* environment = nullptr;
    /// These become its descriptors 0, 1, 2 and so on, and it has no others.
    std::vector<int> descriptors;
    QByteArray folder;
    std::optional<Account> account;
    /// Whether it is refused when the limit of processes is near, and not only when it is reached.
    bool leavesHeadroom = false;
    /// Where it makes itself known to the guard. It does not execute once the entry's time is up.
    GuardEntry* entry = nullptr;
    /// Called by the new process once it is in the entry. It may make system calls, and nothing else.
    /// False keeps the process from executing.
    std::function<bool()> onEnrolled;
};

struct Process {
    pid_t id = 0;
    /// A pidfd: readable once the process has exited.
    Descriptor handle;
};

/// How a process ended. Neither is set if other code in this program has taken its status.
struct Exit {
    std::optional<int> code;
    std::optional<int> signal;
    /// With that of the children that it waited for.
    std::optional<rusage> usage;
};

/// Starts a program in a new session, with default signal handling, and waits until it executes. Nothing if
/// the time in Launch::entry was up, or onEnrolled said no. Throws Error, or Shortage, with the cause.
std::optional<Process> launch(Launch plan);

/// Collects the process if it has exited.
std::optional<Exit> reap(const Process& process);

/// Blocks until the process exits, and collects it. False if the time ran out first.
bool awaitExit(const Process& process, int milliseconds);

/// Raises this process's limit of open files if it is below `wanted`. Programs still get the old one.
void allowDescriptors(std::size_t wanted);

} // namespace solocron::run
