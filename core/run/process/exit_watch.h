#pragma once

#include "run/process/descriptor.h"

#include <QSocketNotifier>

#include <functional>

namespace solocron::run {

/// Tells, once, that a process has exited. It need not be a child.
class ExitWatch {
public:
    /// Throws InputError if there is no such process.
    ExitWatch(int pid, std::function<void()> exited);

private:
    Descriptor process_;
    QSocketNotifier notifier_;
};

} // namespace solocron::run
