#pragma once

#include "base/time.h"

namespace solocron::ui {

/// Redis's time, as the screen shows it. It stands still while Redis is away, so that old data does
/// not seem to move on.
class Clock {
public:
    Instant now() const { return running_ ? reading_ + age() : reading_; }
    /// How long ago Redis was last heard.
    Duration age() const { return std::chrono::duration_cast<Duration>(BootClock::now() - readAt_); }

    void set(Instant reading, BootTime readAt) {
        reading_ = reading;
        readAt_ = readAt;
        running_ = true;
    }
    void stop() { running_ = false; }

private:
    Instant reading_ = wallClock();
    BootTime readAt_ = BootClock::now();
    bool running_ = false;
};

} // namespace solocron::ui
