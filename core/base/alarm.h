#pragma once

#include "base/time.h"

#include <QSocketNotifier>

#include <functional>
#include <optional>

namespace solocron {

/// A one-shot timer on the boot clock. Unlike QTimer it is never early, is precise to well under a
/// millisecond, and takes any length. It holds a file descriptor: use one per duty, not one per run.
class Alarm {
public:
    explicit Alarm(std::function<void()> ring);
    ~Alarm();
    Q_DISABLE_COPY_MOVE(Alarm)

    /// Rings from the event loop at `when`, in place of any earlier setting.
    void set(BootTime when);
    /// Rings at `when`, unless it is set to ring sooner.
    void setNoLaterThan(BootTime when);
    void cancel();

private:
    int descriptor_;
    QSocketNotifier notifier_;
    std::optional<BootTime> when_;
};

} // namespace solocron
