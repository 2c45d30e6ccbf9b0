#include "run/cost/process_trees.h"

#include "run/cost/kernel_text.h"

#include <dirent.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace solocron::run {
namespace {

/// After a longer pause, a session's number may have gone to another.
constexpr Duration originsTrustedFor = 5s;
constexpr int deepestNestingOfSessions = 32;

std::unordered_map<pid_t, std::vector<pid_t>> processesBySession() {
    std::unordered_map<pid_t, std::vector<pid_t>> sessions;
    const auto closeFolder = [](DIR* folder) { closedir(folder); };
    const std::unique_ptr<DIR, decltype(closeFolder)> folder(opendir("/proc"));
    while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
        const pid_t process = std::atoi(entry->d_name);
        if (const pid_t session = process > 0 ? getsid(process) : 0; session > 0) {
            sessions[session].push_back(process);
        }
    }
    return sessions;
}

/// A session whose first process has exited has no known origin.
pid_t originOf(pid_t session) {
    const QByteArray status = readKernelText("/proc/" + QByteArray::number(session) + "/status");
    const auto parent = pid_t(numberAfter(status, "PPid:").value_or(0));
    return parent > 0 ? std::max(getsid(parent), 0) : 0;
}

} // namespace

std::vector<ProcessTree> ProcessTrees::find(const std::vector<pid_t>& roots) {
    const Sessions sessions = processesBySession();
    followSessions(sessions);
    std::vector<ProcessTree> trees(roots.size());
    std::unordered_map<pid_t, ProcessTree*> treeOfRoot;
    for (size_t index = 0; index < roots.size(); ++index) {
        treeOfRoot[roots[index]] = &trees[index];
    }
    for (const auto& [session, processes] : sessions) {
        pid_t root = session;
        for (int depth = 0; depth < deepestNestingOfSessions && root != 0 && !treeOfRoot.contains(root);
             ++depth) {
            root = origins_.at(root);
        }
        if (const auto found = treeOfRoot.find(root); found != treeOfRoot.end()) {
            ProcessTree& tree = *found->second;
            tree.sessions.push_back(session);
            tree.processes.insert(tree.processes.end(), processes.begin(), processes.end());
        }
    }
    return trees;
}

/// Afterwards every origin is a session that exists, or 0.
void ProcessTrees::followSessions(const Sessions& sessions) {
    const BootTime now = BootClock::now();
    if (now - std::exchange(lookedAt_, now) > originsTrustedFor) {
        origins_.clear();
    }
    std::unordered_map<pid_t, pid_t> origins;
    for (const auto& [session, processes] : sessions) {
        const auto known = origins_.find(session);
        pid_t origin = known == origins_.end() ? originOf(session) : known->second;
        for (int depth = 0; origin != 0 && !sessions.contains(origin); ++depth) {
            const auto earlier = origins_.find(origin);
            origin = earlier == origins_.end() || depth == deepestNestingOfSessions ? 0 : earlier->second;
        }
        origins[session] = origin;
    }
    origins_ = std::move(origins);
}

} // namespace solocron::run
