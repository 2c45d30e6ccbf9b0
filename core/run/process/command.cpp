#include "run/process/command.h"

#include "base/log.h"
#include "base/shortage.h"
#include "schedule/duration.h"

#include <QPointer>

#include <sys/ioctl.h>

#include <csignal>
#include <cstring>

namespace solocron::run {
namespace {

/// What a command leaves behind has this long to finish or to leave the session; then it gets TERM.
constexpr Duration leftoverGrace = 250ms;
constexpr Duration leftoverLimit = 750ms;
/// Long enough for an automounter or a slow directory service.
constexpr Duration longestStart = 1min;

QString signalName(int number) {
    const char* name = sigabbrev_np(number);
    return name != nullptr ? QString("SIG") + name : QString("signal %1").arg(number);
}

Result resultOf(const Exit& exit) {
    if (exit.signal) {
        return failure("killed by " + signalName(*exit.signal));
    }
    if (!exit.code) {
        return {.outcome = Outcome::Lost,
                .reason =
                    "its exit status is unknown: the node's program ignores SIGCHLD or reaps all children"};
    }
    return *exit.code == 0 ? Result{} : failure(QString("exit status %1").arg(*exit.code));
}

void killSessions(const std::vector<pid_t>& sessions) {
    ProcessList processes;
    for (const pid_t session : sessions) {
        processes.signal({.id = session, .begunBy = latestProcessStart()}, SIGKILL);
    }
}

} // namespace

Command::Command(Context& context, const Request& request, Cutoff cutoff)
    : context_(context), job_(request.job->name), runId_(request.run.id), output_(request.job->outputLimit),
      meter_(context.meters, *request.job, request.run.id) {
    refuseIfJobIsStuck();
    context_.guard.require();
    entry_ = context_.guard.board()->newEntry();
    Command::setCutoff(cutoff);
    start_ = std::make_shared<CommandStart>(request, context_.environment, context_.guard.board(), entry_,
                                            meter_.cgroup());
    const auto done = [this, isAlive = QPointer(&startTimer_)](Errands::ThreadHold thread) {
        if (isAlive) {
            parentThread_ = std::move(thread);
            takeOverIfStarted();
        }
    };
    context_.starts.run([start = start_] { start->perform(); }, done);
    startTimer_.callOnTimeout([this] { checkStart(); });
    startTimer_.start(1s);
}

Command::~Command() {
    if (start_) {
        start_->callOff();
    }
    if (entry_ && !context_.endBy) {
        context_.endBy = BootClock::now() + 1s;
    }
    while (entry_ && ProcessList().signal(session(), SIGKILL) && BootClock::now() < *context_.endBy) {
        usleep(1000);
    }
    if (process_ && process_->handle) {
        reap(*process_);
        context_.poller.close(process_->handle);
    }
    context_.poller.close(pipe_);
}

/// Otherwise each firing of a job on a hung mount would cost one more thread.
void Command::refuseIfJobIsStuck() {
    context_.givenUp.removeIf([](const auto& place) { return place.value().expired(); });
    for (const auto& earlier : context_.givenUp.values(job_)) {
        if (const auto start = earlier.lock(); start && start->age() > 1s) {
            throw Error("cannot start: an earlier run is still stuck " + start->step());
        }
    }
}

void Command::takeOverIfStarted() {
    if (!start_ || !start_->isDone()) {
        return;
    }
    const std::shared_ptr<CommandStart> start = std::exchange(start_, nullptr);
    startTimer_.stop();
    if (!start->process) {
        result_ = start->error ? failureToStart(start->error) : lostToDeadline();
        finish();
        return;
    }
    process_ = std::exchange(start->process, std::nullopt);
    pipe_ = std::move(start->pipe);
    meter_.begin(process_->id, start->cgroupError, killSessions);
    watchProcess();
    for (const int signal : std::exchange(earlySignals_, {})) {
        forwardSignal(signal);
    }
}

void Command::watchProcess() {
    try {
        if (process_->handle) {
            context_.poller.watch(process_->handle, [this] { checkExit(); });
        }
        if (pipe_) {
            context_.poller.watch(pipe_, [this] { readOutput(); });
        }
    } catch (const Error&) {
        QTimer::singleShot(100ms, &startTimer_, [this] { watchProcess(); });
    }
}

void Command::checkStart() {
    takeOverIfStarted();
    if (!start_ || start_->age() < longestStart) {
        return;
    }
    startTimer_.stop();
    hungStart_ =
        failure(QString("cannot start: stuck for %1 %2").arg(formatDuration(longestStart), start_->step()));
    if (!giveUpStart(*hungStart_)) {
        kill();
    }
}

/// Ends the run, unless its start has got as far as a process. The thread is left to return when it can.
bool Command::giveUpStart(Result result) {
    start_->callOff();
    if (entry_->session != 0) {
        return false;
    }
    if (start_->age() > 1s) {
        log::warning("a run ended before its command could start, stuck " + start_->step(),
                     {{"job", job_}, {"run", runId_}});
    }
    context_.givenUp.insert(job_, std::exchange(start_, nullptr));
    result_ = std::move(result);
    finish();
    return true;
}

/// Output is the one thing of a run that can be large, and the run is worth more than it.
void Command::unlessOutOfMemory(const std::function<void()>& keepOutput) {
    try {
        keepOutput();
    } catch (const std::bad_alloc&) {
        if (!std::exchange(hasLostOutput_, true)) {
            log::warning("the node is out of memory, so some output is lost",
                         {{"job", job_}, {"run", runId_}});
        }
    }
}

std::optional<Output> Command::freshOutput() {
    std::optional<Output> output;
    unlessOutOfMemory([&] { output = output_.fresh(); });
    return output;
}

qint64 Command::readOutput() {
    std::array<char, 64 * 1024> bytes;
    const qint64 count = read(pipe_.get(), bytes.data(), bytes.size());
    if (count > 0) {
        unlessOutOfMemory([&] {
            output_.append({bytes.data(), count});
            progress_.append({bytes.data(), count});
        });
    } else if (count == 0) {
        context_.poller.close(pipe_);
    }
    return count;
}

void Command::setCutoff(Cutoff cutoff) {
    if (entry_) {
        entry_->killAt = cutoff.killAt.time_since_epoch().count();
        entry_->terminateAt = cutoff.terminateAt.time_since_epoch().count();
    }
    if (entry_ && entry_->session != 0) {
        context_.guard.board()->lookBy(entry_->terminateAt);
    }
}

bool Command::terminate() {
    takeOverIfStarted();
    const bool hadProcess = entry_ && entry_->session != 0;
    if (start_ && !hadProcess && giveUpStart(lostToDeadline())) {
        return true;
    }
    checkExit();
    if (result_ || !meter_.excess().isEmpty()) {
        return false;
    }
    const pid_t leader = entry_->session;
    const bool hasExited = start_ && hadProcess && !isAlive(leader);
    if (hasExited || entry_->terminated.exchange(leader) == leader) {
        return false;
    }
    terminated_ = true;
    ProcessList().terminate(session());
    return true;
}

void Command::kill() {
    killed_ = true;
    forwardSignal(SIGKILL);
}

void Command::forwardSignal(int signal) {
    if (entry_ && entry_->session == 0) {
        earlySignals_.push_back(signal);
    } else if (entry_) {
        ProcessList().signal(session(), signal);
    }
}

void Command::checkExit() {
    const std::optional<Exit> exit = result_ || !process_ ? std::nullopt : reap(*process_);
    if (!exit) {
        return;
    }
    const bool endedByGuard = !terminated_ && entry_->terminated == process_->id;
    result_ = endedByGuard ? lostToDeadline() : hungStart_.value_or(resultOf(*exit));
    result_->exitCode = exit->code;
    result_->signal = exit->signal;
    if (exit->usage) {
        meter_.exited(*exit->usage);
    }
    const bool sessionRemains = numberInUse(process_->id, process_->handle.get());
    context_.poller.close(process_->handle);
    if (sessionRemains) {
        awaitEmptySession();
    } else {
        finish();
    }
}

/// The others are not our children, so nothing tells of their end.
void Command::awaitEmptySession() {
    exitedAt_ = BootClock::now();
    sessionTimer_ = std::make_unique<QTimer>();
    sessionTimer_->callOnTimeout([this] { checkSession(); });
    sessionTimer_->start(2ms);
}

void Command::checkSession() {
    const auto waited = std::chrono::floor<Duration>(BootClock::now() - exitedAt_);
    // In a run that is being stopped, every process has had TERM and has until kill_after.
    killed_ |= !terminated_ && leftoversTerminated_ && waited >= leftoverLimit;
    ProcessList processes;
    if (!processes.signal(session(), killed_ ? SIGKILL : 0)) {
        sessionTimer_->stop();
        finish();
        return;
    }
    if (!terminated_ && waited >= leftoverGrace && !std::exchange(leftoversTerminated_, true)) {
        processes.terminate(session());
    }
    sessionTimer_->start(std::clamp<Duration>(waited / 2, 2ms, 100ms));
}

void Command::finish() {
    // A daemon may still be writing: take only what is there now.
    int pending = 0;
    if (pipe_ && ioctl(pipe_.get(), FIONREAD, &pending) == 0) {
        for (qint64 count = 1; pending > 0 && count > 0; pending -= count) {
            count = readOutput();
        }
    }
    context_.poller.close(pipe_);
    entry_.reset();
    unlessOutOfMemory([this] {
        result_->output = output_.kept();
        progress_.finish();
        result_->progress = progress_.latest();
    });
    meter_.end();
    result_->cost = meter_.cost();
    if (const QString excess = meter_.excess(); !excess.isEmpty()) {
        result_->outcome = Outcome::Failed;
        result_->reason = excess;
    }
    context_.results.post(runId_, *result_);
}

} // namespace solocron::run
