#pragma once

#include "base/time.h"

#include <sys/types.h>

#include <unordered_map>
#include <vector>

namespace solocron::run {

struct ProcessTree {
    /// The command's process session, and those that its processes have begun.
    std::vector<pid_t> sessions;
    std::vector<pid_t> processes;
};

/// Finds the processes of commands in /proc. It remembers where each session came from, so a look costs one
/// system call for each process of the machine, and a session stays in its tree after its parent has exited.
class ProcessTrees {
public:
    /// The tree of each of these sessions.
    std::vector<ProcessTree> find(const std::vector<pid_t>& roots);

private:
    using Sessions = std::unordered_map<pid_t, std::vector<pid_t>>;

    void followSessions(const Sessions& sessions);

    /// For each session, the one that it came from; 0 if that is unknown.
    std::unordered_map<pid_t, pid_t> origins_;
    BootTime lookedAt_;
};

} // namespace solocron::run
