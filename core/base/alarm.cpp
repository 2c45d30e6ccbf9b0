#include "base/alarm.h"

#include "base/error.h"

#include <sys/timerfd.h>
#include <unistd.h>

namespace solocron {
namespace {

int openTimer() {
    const int descriptor = timerfd_create(CLOCK_BOOTTIME, TFD_NONBLOCK | TFD_CLOEXEC);
    if (descriptor < 0) {
        throw Error("cannot create a timer: " + qt_error_string(errno));
    }
    return descriptor;
}

/// A wait of zero disarms the timer.
void armTimer(int descriptor, std::chrono::nanoseconds wait) {
    const itimerspec setting{.it_value = {.tv_sec = wait / 1s, .tv_nsec = (wait % 1s).count()}};
    timerfd_settime(descriptor, 0, &setting, nullptr);
}

} // namespace

Alarm::Alarm(std::function<void()> ring)
    : descriptor_(openTimer()), notifier_(descriptor_, QSocketNotifier::Read) {
    QObject::connect(&notifier_, &QSocketNotifier::activated, [this, ring = std::move(ring)] {
        quint64 expirations = 0;
        if (read(descriptor_, &expirations, sizeof expirations) > 0) {
            when_.reset();
            ring();
        }
    });
}

Alarm::~Alarm() {
    notifier_.setEnabled(false);
    close(descriptor_);
}

void Alarm::set(BootTime when) {
    when_ = when;
    armTimer(descriptor_, std::max<std::chrono::nanoseconds>(when - BootClock::now(), 1ns));
}

void Alarm::setNoLaterThan(BootTime when) {
    if (!when_ || when < *when_) {
        set(when);
    }
}

void Alarm::cancel() {
    when_.reset();
    armTimer(descriptor_, 0ns);
}

} // namespace solocron
