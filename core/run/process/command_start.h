#pragma once

#include "run/cost/cgroup.h"
#include "run/environment.h"
#include "run/process/guard.h"

#include <atomic>
#include <exception>
#include <memory>
#include <optional>

namespace solocron::run {

/// The steps of starting a command that can block: finding its user, reading its env_file, entering its
/// folder and executing its program. They run on another thread, which may outlive the command.
class CommandStart {
public:
    CommandStart(Request request, Environment inherited, std::shared_ptr<GuardBoard> board,
                 std::shared_ptr<GuardEntry> entry, std::optional<RunCgroup> cgroup);
    ~CommandStart();
    Q_DISABLE_COPY_MOVE(CommandStart)

    void perform();

    /// If the entry has no session after this call, the command never executes.
    void callOff() { isCalledOff_ = true; }
    /// How long perform() has been going; zero before it.
    Duration age() const;
    /// What perform() is doing, such as "reading /etc/env".
    QString step() const;
    bool isDone() const { return isDone_; }

    // For the event loop, once isDone(). With neither a process nor an error, it was too late or called off.
    std::optional<Process> process;
    Descriptor pipe;
    std::exception_ptr error;
    /// The errno that kept the process out of its cgroup, or 0.
    int cgroupError = 0;

private:
    enum class Step { User, EnvFile, Program };

    void start();
    Environment environmentFor(const std::optional<Account>& account);
    Descriptor openOutput(const std::optional<Account>& account);

    const Request request_;
    const Environment inherited_;
    const std::shared_ptr<GuardBoard> board_;
    std::shared_ptr<GuardEntry> entry_;
    const std::optional<RunCgroup> cgroup_;
    std::atomic<BootTime> begunAt_ = BootTime::max();
    std::atomic<Step> step_ = Step::User;
    std::atomic<bool> isCalledOff_ = false;
    std::atomic<bool> isDone_ = false;
};

} // namespace solocron::run
