#include "run/callback/callback_call.h"

namespace solocron::run {

CallbackCall::CallbackCall(Request request, Cutoff cutoff, Results& results)
    : request_(std::move(request)), results_(results), startBy_(cutoff.terminateAt),
      output_(request_.job->outputLimit) {}

void CallbackCall::perform() {
    Result result = invoke();
    settled_ = true;
    {
        const std::lock_guard lock(outputMutex_);
        result.output = output_.kept();
        progress_.finish();
        result.progress = progress_.latest();
    }
    results_.post(request_.run.id, std::move(result));
}

Result CallbackCall::invoke() {
    // Whoever asked for the stop has given the outcome.
    if (stop_.stop_requested() || BootClock::now() >= startBy_.load()) {
        return lostToDeadline();
    }
    try {
        (*request_.callback)(request_.run, stop_.get_token(), [this](QByteArrayView bytes) {
            const std::lock_guard lock(outputMutex_);
            output_.append(bytes);
            progress_.append(request_.job->outputLimit > 0 ? bytes : QByteArrayView());
        });
        return {};
    } catch (const std::exception& error) {
        return failure(*error.what() != '\0' ? error.what() : "threw an exception with no message");
    } catch (...) {
        return failure("threw something that is not a std::exception");
    }
}

bool CallbackCall::terminate() {
    return !settled_ && stop_.request_stop();
}

std::optional<Output> CallbackCall::freshOutput() {
    const std::lock_guard lock(outputMutex_);
    return output_.fresh();
}

std::optional<RunProgress> CallbackCall::progress() {
    const std::lock_guard lock(outputMutex_);
    return progress_.latest();
}

} // namespace solocron::run
