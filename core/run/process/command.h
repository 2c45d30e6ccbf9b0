#pragma once

#include "base/errands.h"
#include "run/cost/meter.h"
#include "run/environment.h"
#include "run/execution.h"
#include "run/output_buffer.h"
#include "run/process/command_start.h"
#include "run/process/process_session.h"
#include "run/progress_scanner.h"

#include <QMultiHash>
#include <QTimer>

#include <vector>

namespace solocron::run {

/// A command and the rest of its process session. It has its result once the session is empty.
class Command : public Execution {
public:
    /// What all of a runner's commands use.
    struct Context {
        Poller& poller;
        Guard& guard;
        Results& results;
        Environment environment = Environment::inherited();
        Errands starts{"solocron-start"};
        /// By job, the starts that were given up. Each holds a thread for as long as it exists.
        QMultiHash<QString, std::weak_ptr<CommandStart>> givenUp;
        /// Commands that are destroyed together wait for their processes until then, and not each in turn.
        std::optional<BootTime> endBy;
        Meters meters;
    };

    /// Begins to start it. Throws Error, or Shortage, if it cannot even begin.
    Command(Context& context, const Request& request, Cutoff cutoff);
    /// Kills what is left of it.
    ~Command() override;

    bool terminate() override;
    void kill() override;
    void forwardSignal(int signal) override;
    void setCutoff(Cutoff cutoff) override;
    std::optional<Output> freshOutput() override;
    std::optional<RunProgress> progress() override { return progress_.latest(); }

private:
    void refuseIfJobIsStuck();
    void takeOverIfStarted();
    void watchProcess();
    void checkStart();
    bool giveUpStart(Result result);
    void unlessOutOfMemory(const std::function<void()>& keepOutput);
    qint64 readOutput();
    void checkExit();
    void awaitEmptySession();
    void checkSession();
    void finish();
    ProcessSession session() const { return {.id = entry_->session, .begunBy = entry_->begunBy}; }

    Context& context_;
    QString job_;
    QString runId_;
    /// Held for as long as the session may have a process.
    std::shared_ptr<GuardEntry> entry_;
    /// Null once the start is over, or given up.
    std::shared_ptr<CommandStart> start_;
    /// A program may ask to be killed when the thread that started it ends, as sandboxes do.
    Errands::ThreadHold parentThread_;
    /// Signals to forward once there is a process.
    std::vector<int> earlySignals_;
    /// Set if the process was killed because its start hung.
    std::optional<Result> hungStart_;
    std::optional<Process> process_;
    Descriptor pipe_;
    OutputBuffer output_;
    ProgressScanner progress_;
    Meter meter_;
    std::optional<Result> result_;
    BootTime exitedAt_;
    bool terminated_ = false;
    bool leftoversTerminated_ = false;
    bool killed_ = false;
    bool hasLostOutput_ = false;
    QTimer startTimer_;
    std::unique_ptr<QTimer> sessionTimer_;
};

} // namespace solocron::run
