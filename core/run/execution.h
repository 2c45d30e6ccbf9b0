#pragma once

#include "run/runner.h"

#include <QObject>

#include <exception>
#include <mutex>

namespace solocron::run {

/// When a run is asked to end and when it is killed, so that it is gone at its deadline.
struct Cutoff {
    BootTime terminateAt = BootTime::max();
    BootTime killAt = BootTime::max();
};

/// The result of a run that its deadline has ended, or kept from starting.
Result lostToDeadline();
Result failure(const QString& reason);
/// The result of a run whose start threw this. A Shortage, or a lack of memory, sets Result::lackedRoom.
Result failureToStart(const std::exception_ptr& error);

/// One command, request, callback or application's function under way. It posts one result to the Results.
class Execution {
public:
    Execution() = default;
    virtual ~Execution() = default;
    Q_DISABLE_COPY_MOVE(Execution)

    /// Asks it to end. False if its outcome is already settled.
    virtual bool terminate() = 0;
    /// Follows a terminate() that was true.
    virtual void tellWhy(Outcome /*outcome*/, const QString& /*reason*/) {}
    /// Follows terminate().
    virtual void kill() {}
    virtual void forwardSignal(int /*signal*/) {}
    virtual void setCutoff(Cutoff /*cutoff*/) {}
    virtual std::optional<Output> freshOutput() = 0;
    virtual std::optional<RunProgress> progress() { return {}; }
};

/// Carries results from any thread to the event loop, which it wakes once for each batch.
class Results {
public:
    explicit Results(Runner::Finished deliver) : deliver_(std::move(deliver)) {}

    /// Stamps the result with the time, unless it has one.
    void post(const QString& runId, Result result);

private:
    void deliverAll();

    Runner::Finished deliver_;
    std::mutex mutex_;
    std::vector<std::pair<QString, Result>> waiting_;
    QObject context_;
};

} // namespace solocron::run
