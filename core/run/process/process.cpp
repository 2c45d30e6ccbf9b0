#include "run/process/process.h"

#include "base/shortage.h"
#include "run/process/headroom.h"
#include "run/process/process_session.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>

namespace solocron::run {
namespace {

enum class Step { None, Headroom, Deadline, Descriptors, User, Folder, Program };

/// Until it executes, the child shares this process's memory. So it only makes system calls, on what
/// is prepared here, and leaves its failure here.
struct Child {
    Launch plan;
    pid_t parent = getpid();
    QByteArrayList candidates;
    std::vector<const char*> arguments;
    /// For a script with no #! line: the shell, a place for the script, and the arguments.
    std::vector<const char*> shellArguments{"/bin/sh"};
    Step failed = Step::None;
    int error = 0;
};

/// The limit of open files from before allowDescriptors() raised it; 0 until then.
std::atomic<rlim_t> originalFileLimit = 0;

QByteArrayList candidatesFor(const QByteArray& program, const QByteArray& searchPath) {
    if (program.contains('/') || program.isEmpty()) {
        return {program};
    }
    QByteArrayList candidates = searchPath.split(':');
    for (QByteArray& candidate : candidates) {
        candidate += candidate.isEmpty() ? program : '/' + program;
    }
    return candidates;
}

/// The checks follow the writes: whatever befalls the node later, the guard knows of this session.
bool enrol(const Launch& plan, pid_t parent) {
    GuardEntry& entry = *plan.entry;
    entry.begunBy = latestProcessStart();
    entry.session = getpid();
    return plan.onEnrolled() && bootNanoseconds() < entry.terminateAt && getppid() == parent;
}

bool arrangeDescriptors(std::vector<int>& sources) {
    const int count = static_cast<int>(sources.size());
    for (int target = 0; target < count; ++target) {
        if (sources[target] < target) {
            sources[target] = fcntl(sources[target], F_DUPFD, count);
        }
        if (sources[target] < 0) {
            return false;
        }
    }
    for (int target = 0; target < count; ++target) {
        // A standard descriptor that this process lacks stays closed.
        if (sources[target] == target) {
            fcntl(target, F_SETFD, 0);
        } else if (dup2(sources[target], target) < 0) {
            return false;
        }
    }
    closefrom(count);
    return true;
}

void restoreFileLimit() {
    if (rlimit limit{}; originalFileLimit != 0 && getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = originalFileLimit;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

/// The C library's wrappers would change the user of the parent's threads too.
bool become(const Account& account) {
    return account.user == geteuid() ||
           (syscall(SYS_setgroups, account.groups.size(), account.groups.data()) == 0 &&
            syscall(SYS_setgid, account.group) == 0 && syscall(SYS_setuid, account.user) == 0);
}

void resetSignals() {
    const struct sigaction byDefault{};
    for (int number = 1; number < NSIG; ++number) {
        sigaction(number, &byDefault, nullptr);
    }
    sigprocmask(SIG_SETMASK, &byDefault.sa_mask, nullptr);
}

Step prepareChild(Child& child) {
    Launch& plan = child.plan;
    if (plan.leavesHeadroom && !userHasHeadroom()) {
        return Step::Headroom;
    }
    setsid();
    if (plan.entry != nullptr && !enrol(plan, child.parent)) {
        return Step::Deadline;
    }
    if (!arrangeDescriptors(plan.descriptors)) {
        return Step::Descriptors;
    }
    restoreFileLimit();
    // From here on a mount may hang, and TERM must be able to end that.
    resetSignals();
    if (plan.account && !become(*plan.account)) {
        return Step::User;
    }
    if (!plan.folder.isEmpty() && chdir(plan.folder.constData()) != 0) {
        return Step::Folder;
    }
    return Step::None;
}

/// This frame is never left on success, so AddressSanitizer must not mark it.
[[gnu::no_sanitize_address]] int runChild(void* argument) {
    Child& child = *static_cast<Child*>(argument);
    child.failed = prepareChild(child);
    child.error = errno;
    if (child.failed != Step::None) {
        return 127;
    }
    child.error = ENOENT;
    auto* const environment = const_cast<char* const*>(child.plan.environment);
    for (qsizetype index = 0; index < child.candidates.size(); ++index) {
        const char* program = child.candidates.at(index).constData();
        execve(program, const_cast<char* const*>(child.arguments.data()), environment);
        if (errno == ENOEXEC) {
            child.shellArguments[1] = program;
            execve("/bin/sh", const_cast<char* const*>(child.shellArguments.data()), environment);
        }
        // A folder on the path that the user may not search does not explain a missing program.
        if (const int error = errno; child.candidates.size() == 1 || access(program, F_OK) == 0) {
            child.error = error;
        }
    }
    child.failed = Step::Program;
    return 127;
}

/// Returns once the child has executed or given up. No page tables are copied, and no handler runs in it.
Process cloneChild(Child& child) {
    alignas(16) std::array<char, 64 * 1024> stack;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int handle = -1;
    const int flags = CLONE_VM | CLONE_VFORK | CLONE_PIDFD | SIGCHLD;
    const pid_t id = clone(runChild, stack.data() + stack.size(), flags, &child, &handle);
    const int error = errno;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (id < 0) {
        throwSystemError("start a process", error);
    }
    return {id, Descriptor(handle)};
}

QString failedAction(const Child& child) {
    switch (child.failed) {
    case Step::User:
        return "run as " + QString::fromLocal8Bit(child.plan.account->name);
    case Step::Folder:
        return "enter " + QString::fromLocal8Bit(child.plan.folder);
    case Step::Program:
        return "run " + QString::fromLocal8Bit(child.plan.arguments.first());
    default:
        return "pass on standard input and output";
    }
}

std::optional<Exit> collect(const Process& process, int options) {
    siginfo_t status{};
    rusage usage{};
    // The C library's waitid() leaves out the last argument.
    while (syscall(SYS_waitid, P_PIDFD, process.handle.get(), &status, WEXITED | options, &usage) != 0) {
        if (errno != EINTR) {
            return Exit{};
        }
    }
    if (status.si_pid == 0) {
        return std::nullopt;
    }
    return status.si_code == CLD_EXITED ? Exit{.code = status.si_status, .usage = usage}
                                        : Exit{.signal = status.si_status, .usage = usage};
}

} // namespace

std::optional<Process> launch(Launch plan) {
    if (plan.leavesHeadroom) {
        static const QStringList groups = processCountingGroups();
        requireHeadroomIn(groups);
    }
    Child child{.plan = std::move(plan)};
    child.candidates = candidatesFor(child.plan.arguments.first(), child.plan.searchPath);
    for (const QByteArray& argument : std::as_const(child.plan.arguments)) {
        child.arguments.push_back(argument.constData());
    }
    child.arguments.push_back(nullptr);
    child.shellArguments.insert(child.shellArguments.end(), child.arguments.begin(), child.arguments.end());

    Process process = cloneChild(child);
    if (child.failed == Step::None) {
        return process;
    }
    collect(process, 0);
    if (child.failed == Step::Deadline) {
        return std::nullopt;
    }
    if (child.failed == Step::Headroom) {
        throw Shortage("the user's limit of processes (ulimit -u) is nearly used up");
    }
    throwSystemError(failedAction(child), child.error);
}

std::optional<Exit> reap(const Process& process) {
    return collect(process, WNOHANG);
}

bool awaitExit(const Process& process, int milliseconds) {
    pollfd event{.fd = process.handle.get(), .events = POLLIN};
    while (poll(&event, 1, milliseconds) < 0 && errno == EINTR) {
    }
    return reap(process).has_value();
}

void allowDescriptors(std::size_t wanted) {
    if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < wanted) {
        rlim_t unset = 0;
        originalFileLimit.compare_exchange_strong(unset, limit.rlim_cur);
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

} // namespace solocron::run
