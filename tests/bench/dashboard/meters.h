#pragma once

#include "base/time.h"

#include <QApplication>
#include <QTimer>

#include <ctime>
#include <functional>

namespace solocron::bench {

using Milliseconds = std::chrono::duration<double, std::milli>;

/// CLOCK_THREAD_CPUTIME_ID or CLOCK_PROCESS_CPUTIME_ID.
Milliseconds processorTime(clockid_t clock);
/// The most that this process has had resident.
double peakResidentMb();

/// Tells when a frame in which `watched` was painted has gone to the screen.
class FrameWatcher : public QApplication {
public:
    using QApplication::QApplication;

    bool notify(QObject* receiver, QEvent* event) override;

    QWidget* watched = nullptr;
    std::function<void()> onFrame;

private:
    bool painted_ = false;
};

/// The longest gap between the ticks of a 1 ms timer.
class StallMeter {
public:
    StallMeter();

    Milliseconds longest() const { return longest_; }
    /// The same in the thread's own processor time, which leaves out waits for a busy machine.
    Milliseconds longestWork() const { return longestWork_; }

private:
    void tick();

    QTimer timer_;
    BootTime last_ = BootClock::now();
    Milliseconds lastWork_ = processorTime(CLOCK_THREAD_CPUTIME_ID);
    Milliseconds longest_{};
    Milliseconds longestWork_{};
};

} // namespace solocron::bench
