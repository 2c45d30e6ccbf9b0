#pragma once

#include "base/time.h"

#include <QCoro/QCoroTask>

#include <optional>
#include <vector>

namespace solocron {

/// QCoro has no cancellation, so a coroutine's owner must outlive it, and its parameters are values.
template <typename T = void>
using Task = QCoro::Task<T>;

/// Lets a top-level task run on its own, and logs the exception that it would otherwise swallow.
void spawn(Task<> task);

/// Resumes from the event loop after about this long. For back-off; deadlines use Alarm.
Task<> sleepFor(Duration length);

/// Waits for every task, and then rethrows the first exception, if there was one.
Task<> awaitAll(std::vector<Task<>> tasks);

namespace detail {

template <typename T>
Task<> keepResult(Task<T> task, std::optional<T>* result) {
    T value = co_await task;
    result->emplace(std::move(value));
}

} // namespace detail

/// Runs an event loop until the task ends, and rethrows its exception. For main() and for tests.
void blockOn(Task<> task);

template <typename T>
T blockOn(Task<T> task) {
    std::optional<T> result;
    blockOn(detail::keepResult(std::move(task), &result));
    return std::move(*result);
}

} // namespace solocron
