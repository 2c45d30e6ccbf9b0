#include "base/signal_watcher.h"

#include "base/error.h"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <unistd.h>

namespace solocron {
namespace {

std::array<int, 2> signalPipe{-1, -1};

void writeSignalToPipe(int signal) {
    const int interruptedErrno = errno;
    [[maybe_unused]] const ssize_t written = write(signalPipe[1], &signal, sizeof signal);
    errno = interruptedErrno;
}

} // namespace

SignalWatcher::SignalWatcher(std::vector<int> signals, std::function<void(int)> caught)
    : signals_(std::move(signals)) {
    if (signalPipe[0] < 0 && pipe2(signalPipe.data(), O_NONBLOCK | O_CLOEXEC) != 0) {
        throw Error("cannot create a pipe: " + qt_error_string(errno));
    }
    notifier_ = std::make_unique<QSocketNotifier>(signalPipe[0], QSocketNotifier::Read);
    QObject::connect(notifier_.get(), &QSocketNotifier::activated, [caught = std::move(caught)] {
        if (int signal = 0; read(signalPipe[0], &signal, sizeof signal) > 0) {
            caught(signal);
        }
    });
    for (const int signal : signals_) {
        std::signal(signal, writeSignalToPipe);
    }
}

SignalWatcher::~SignalWatcher() {
    for (const int signal : signals_) {
        std::signal(signal, SIG_DFL);
    }
}

} // namespace solocron
