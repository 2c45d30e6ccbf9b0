#pragma once

#include "job/job.h"
#include "job/run.h"

#include <functional>
#include <stop_token>

namespace solocron::run {

/// A callback job's code, called on a worker thread. An exception is a failed run.
using Callback = std::function<void(const Run& run, const std::stop_token& stop,
                                    const std::function<void(QByteArrayView)>& write)>;

class Application;

/// A run that is going in an application, and whose node has died.
struct Resumption {
    /// As in its Request.
    QByteArray memento;
    BootTime startedAt;
    /// How many bytes of output have gone to earlier nodes.
    qint64 printed = 0;
    /// The outcome and the reason, if it has been asked to end.
    std::optional<std::pair<Outcome, QString>> stop;
};

struct Request {
    JobPtr job;
    Run run;
    /// For a job with neither a command nor a request.
    std::shared_ptr<const Callback> callback;
    /// The run is dead by then, unless extended. None: it may outlast its lease.
    std::optional<BootTime> deadline;
    /// For `exec`: the command shares this process's standard input, output and error, and its
    /// environment has no facts of a run.
    bool passThrough = false;
    /// What a later node needs to take the run over. An application keeps it.
    QByteArray memento;
    std::optional<Resumption> resumed;
};

/// What is kept of a run's output: its head and tail, cut between characters.
struct Output {
    QByteArray head;
    qint64 dropped = 0;
    QByteArray tail;
};

struct Result {
    /// Succeeded, Failed, TimedOut, what stop() was given, or Lost when the deadline ended it.
    Outcome outcome = Outcome::Succeeded;
    /// One short line, free of secrets. Empty on success.
    QString reason;
    std::optional<int> exitCode;
    BootTime finishedAt;
    Output output;
    /// The signal that killed the command.
    std::optional<int> signal;
    /// Nothing of the run was done, for a passing shortage that `reason` names. The runner tries it again.
    bool lackedRoom = false;
    RunCost cost;
    std::optional<RunProgress> progress;
};

/// A program that the guard starts if this process dies, once all its runs are gone.
struct LastWill {
    QString program;
    QByteArray input;
};

/// Runs commands, HTTP requests and callbacks, enforces their timeouts and deadlines, and keeps the
/// guard process. Use it from one thread, which has an event loop. Runs are named by Run::id.
class Runner {
public:
    /// Called once for each run, from the event loop and never from within a call to the runner.
    /// It may call the runner, but not destroy it.
    using Finished = std::function<void(const QString& runId, Result result)>;

    /// `shortageChanged` is called from the event loop when runs begin to wait for room, and when that is
    /// over.
    Runner(LastWill will, Finished finished, std::function<void()> shortageChanged = [] {});
    /// Kills what still runs and dismisses the guard. The will is carried out only if runs were left.
    ~Runner();
    Q_DISABLE_COPY_MOVE(Runner)

    /// Measures and limits commands in children of this cgroup, and not by sampling. See occupyCgroup().
    void useCgroup(const QString& folder);
    /// Gives it the runs that have no command, request or callback.
    void useApplication(Application& application);
    /// Has the will carried out at the end, even if no run is left.
    void keepWill();

    /// Never blocks. Short of descriptors, processes or memory, the run waits for room, and meanwhile can be
    /// stopped or time out. What cannot start for another cause, or is passed through, finishes as Failed.
    void start(Request request);
    /// Moves the deadline of a run that has one. A run that was already told to end still ends.
    void extend(const QString& runId, BootTime deadline);
    /// Asks the run to end, and kills it after the job's kill_after or at its deadline.
    /// The first outcome given stands, and a run that has already ended keeps its own.
    void stop(const QString& runId, Outcome outcome, const QString& reason);
    /// Ends the run at once, as far as its kind allows.
    void kill(const QString& runId, Outcome outcome, const QString& reason);
    /// Sends a signal to every process of a command, and leaves the outcome to the command.
    void forwardSignal(const QString& runId, int signal);

    /// The output so far, if it has grown since the last call.
    std::optional<Output> freshOutput(const QString& runId);
    /// From the last "::progress" line of a command or a callback.
    std::optional<RunProgress> progressOf(const QString& runId);

    /// How many more commands the machine has room for. None while runs wait for room.
    int freeSlots() const;
    /// Why there is no room. Empty if there is some.
    QString shortage() const;
    int waitingForRoom() const;
    /// How many runs have had to wait for room, in all.
    qint64 delayedRuns() const;

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

/// The path of one of our helper programs, such as "solocron-guard". Throws Error if it is missing.
QString helperProgram(const QString& name);

} // namespace solocron::run
