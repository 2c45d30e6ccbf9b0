#pragma once

#include "run/execution.h"
#include "run/output_buffer.h"
#include "run/progress_scanner.h"

#include <atomic>

namespace solocron::run {

/// One call of a callback. It has its result only once the callback has returned.
class CallbackCall : public Execution {
public:
    CallbackCall(Request request, Cutoff cutoff, Results& results);

    /// On a worker thread. Posting the result is its last use of this object, which may then go.
    void perform();
    /// In place of perform(), when there is no thread for it.
    void turnAway(const std::exception_ptr& why) { results_.post(request_.run.id, failureToStart(why)); }

    bool terminate() override;
    void setCutoff(Cutoff cutoff) override { startBy_ = cutoff.terminateAt; }
    std::optional<Output> freshOutput() override;
    std::optional<RunProgress> progress() override;

private:
    Result invoke();

    Request request_;
    Results& results_;
    std::atomic<BootTime> startBy_;
    std::atomic<bool> settled_ = false;
    std::stop_source stop_;
    std::mutex outputMutex_;
    OutputBuffer output_;
    ProgressScanner progress_;
};

} // namespace solocron::run
