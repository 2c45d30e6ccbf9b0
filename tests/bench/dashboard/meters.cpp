#include "tests/bench/dashboard/meters.h"

#include <QWidget>

#include <sys/resource.h>

namespace solocron::bench {

Milliseconds processorTime(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

double peakResidentMb() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return double(usage.ru_maxrss) * 1024 / 1e6;
}

bool FrameWatcher::notify(QObject* receiver, QEvent* event) {
    const QEvent::Type type = event->type();
    const bool endsFrame = (type == QEvent::UpdateRequest || type == QEvent::Expose);
    const bool handled = QApplication::notify(receiver, event);
    if (type == QEvent::Paint && receiver == watched) {
        painted_ = true;
    } else if (endsFrame && std::exchange(painted_, false) && onFrame) {
        onFrame();
    }
    return handled;
}

StallMeter::StallMeter() {
    timer_.setTimerType(Qt::PreciseTimer);
    timer_.callOnTimeout([this] { tick(); });
    timer_.start(1ms);
}

void StallMeter::tick() {
    const BootTime now = BootClock::now();
    const Milliseconds work = processorTime(CLOCK_THREAD_CPUTIME_ID);
    longest_ = std::max<Milliseconds>(longest_, now - std::exchange(last_, now));
    longestWork_ = std::max(longestWork_, work - std::exchange(lastWork_, work));
}

} // namespace solocron::bench
