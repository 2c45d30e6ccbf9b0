#include "run/execution.h"

#include "base/shortage.h"
#include "base/text.h"

namespace solocron::run {

Result lostToDeadline() {
    return {.outcome = Outcome::Lost, .reason = "its lease could not be renewed in time"};
}

Result failure(const QString& reason) {
    constexpr qsizetype longest = 500;
    const QString shown = reason.size() > longest ? reason.first(longest) + "..." : reason;
    return {.outcome = Outcome::Failed, .reason = printable(shown)};
}

Result failureToStart(const std::exception_ptr& error) {
    Result result;
    try {
        std::rethrow_exception(error);
    } catch (const Shortage& shortage) {
        result = failure(shortage.message());
    } catch (const std::bad_alloc&) {
        result = failure("cannot start: the node is out of memory");
    } catch (const std::exception& other) {
        return failure(other.what());
    }
    result.lackedRoom = true;
    return result;
}

void Results::post(const QString& runId, Result result) {
    if (result.finishedAt == BootTime()) {
        result.finishedAt = BootClock::now();
    }
    std::unique_lock lock(mutex_);
    waiting_.emplace_back(runId, std::move(result));
    if (waiting_.size() == 1) {
        lock.unlock();
        QMetaObject::invokeMethod(&context_, [this] { deliverAll(); }, Qt::QueuedConnection);
    }
}

void Results::deliverAll() {
    std::unique_lock lock(mutex_);
    auto batch = std::exchange(waiting_, {});
    lock.unlock();
    for (auto& [runId, result] : batch) {
        deliver_(runId, std::move(result));
    }
}

} // namespace solocron::run
