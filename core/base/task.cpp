#include "base/task.h"

#include "base/log.h"

#include <QCoro/QCoroTimer>
#include <QEventLoop>

namespace solocron {
namespace {

Task<> reportFailure(Task<> task) {
    try {
        co_await task;
    } catch (const std::exception& error) {
        log::error("a background task failed", {{"error", error.what()}});
    }
}

Task<> quitAfter(Task<> task, QEventLoop* loop, std::exception_ptr* failure) {
    try {
        co_await task;
    } catch (...) {
        *failure = std::current_exception();
    }
    loop->quit();
}

} // namespace

void spawn(Task<> task) {
    reportFailure(std::move(task));
}

Task<> sleepFor(Duration length) {
    QTimer timer;
    timer.setTimerType(Qt::PreciseTimer);
    timer.start(length);
    co_await timer;
}

Task<> awaitAll(std::vector<Task<>> tasks) {
    std::exception_ptr failure;
    for (Task<>& task : tasks) {
        try {
            co_await task;
        } catch (...) {
            failure = failure ? failure : std::current_exception();
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

void blockOn(Task<> task) {
    QEventLoop loop;
    std::exception_ptr failure;
    const Task<> waiter = quitAfter(std::move(task), &loop, &failure);
    while (!waiter.isReady()) {
        loop.exec();
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace solocron
