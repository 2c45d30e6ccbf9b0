#include "run/process/command_start.h"

#include "base/shortage.h"
#include "job/files/env_file.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace solocron::run {
namespace {

Descriptor openNothing() {
    return opened(open("/dev/null", O_RDWR | O_CLOEXEC), "open /dev/null");
}

TextMap variablesIn(const QString& envFile) {
    try {
        return readEnvFile(envFile);
    } catch (const Error& error) {
        if (namesShortage(error.message())) {
            throw Shortage(error.message());
        }
        throw;
    }
}

} // namespace

CommandStart::CommandStart(Request request, Environment inherited, std::shared_ptr<GuardBoard> board,
                           std::shared_ptr<GuardEntry> entry, std::optional<RunCgroup> cgroup)
    : request_(std::move(request)), inherited_(std::move(inherited)), board_(std::move(board)),
      entry_(std::move(entry)), cgroup_(std::move(cgroup)) {}

CommandStart::~CommandStart() {
    // Nobody took the process, so it was called off or killed.
    if (process) {
        awaitExit(*process, 100);
    }
}

void CommandStart::perform() {
    begunAt_ = BootClock::now();
    try {
        if (!isCalledOff_) {
            start();
        }
    } catch (...) {
        error = std::current_exception();
    }
    entry_.reset();
    isDone_ = true;
}

Duration CommandStart::age() const {
    const BootTime now = BootClock::now();
    return std::chrono::floor<Duration>(now - std::min(now, begunAt_.load()));
}

QString CommandStart::step() const {
    const CommandSpec& command = *request_.job->command;
    switch (step_) {
    case Step::User:
        return "looking up the user " + command.user;
    case Step::EnvFile:
        return "reading " + command.envFile;
    default:
        return "executing " + command.arguments.first() + (command.dir.isEmpty() ? "" : " in " + command.dir);
    }
}

void CommandStart::start() {
    const CommandSpec& command = *request_.job->command;
    Launch plan{.folder = command.dir.toUtf8(), .entry = entry_.get()};
    const Descriptor cgroupMembers(cgroup_ ? cgroup_->create() : -1);
    cgroupError = cgroup_ && !cgroupMembers ? errno : 0;
    plan.onEnrolled = [this, &cgroupMembers] {
        board_->lookBy(entry_->terminateAt);
        if (cgroupMembers && write(cgroupMembers.get(), "0", 1) != 1) {
            cgroupError = errno;
        }
        return !isCalledOff_;
    };
    for (const QString& argument : command.arguments) {
        plan.arguments.append(argument.toUtf8());
    }
    if (!command.user.isEmpty()) {
        plan.account = findAccount(command.user);
    }
    const Environment environment = environmentFor(plan.account);
    const auto variables = environment.pointers();
    plan.environment = variables.data();
    plan.searchPath = environment.searchPath();
    // The only command may take what there is, or other programs could keep the node idle for good.
    plan.leavesHeadroom = board_->hasSession();
    step_ = Step::Program;
    Descriptor input;
    Descriptor output;
    if (request_.passThrough) {
        plan.descriptors = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
    } else {
        input = command.input.isEmpty() ? openNothing() : memoryFile(command.input);
        output = openOutput(plan.account);
        plan.descriptors = {input.get(), output.get(), output.get()};
    }
    process = launch(std::move(plan));
}

Environment CommandStart::environmentFor(const std::optional<Account>& account) {
    const CommandSpec& command = *request_.job->command;
    Environment environment = inherited_;
    if (account) {
        environment.set("HOME", account->home);
        environment.set("USER", account->name);
        environment.set("LOGNAME", account->name);
    }
    if (!command.envFile.isEmpty()) {
        step_ = Step::EnvFile;
        environment.set(variablesIn(command.envFile));
    }
    environment.set(command.env);
    if (!request_.passThrough) {
        for (const Fact& fact : factsOf(*request_.job, request_.run)) {
            environment.set(fact.variable, fact.value.toUtf8());
        }
        environment.set(demandVariables(request_.run));
    }
    return environment;
}

Descriptor CommandStart::openOutput(const std::optional<Account>& account) {
    if (request_.job->outputLimit == 0) {
        return openNothing();
    }
    std::array<int, 2> ends{-1, -1};
    std::ignore = pipe2(ends.data(), O_CLOEXEC);
    pipe = opened(ends[0], "create a pipe");
    fcntl(pipe.get(), F_SETFL, O_NONBLOCK);
    if (account) {
        // Only its owner can open a pipe again as /dev/stderr.
        std::ignore = fchown(pipe.get(), account->user, account->group);
    }
    return Descriptor(ends[1]);
}

} // namespace solocron::run
