#include "base/time.h"

#include <QDateTime>

#include <ctime>

namespace solocron {

BootTime BootClock::now() {
    timespec now{};
    clock_gettime(CLOCK_BOOTTIME, &now);
    return BootTime(std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec));
}

Instant wallClock() {
    return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

QString formatScheduled(Instant instant) {
    return formatMeasured(instant).replace(".000Z", "Z");
}

QString formatMeasured(Instant instant) {
    return QDateTime::fromMSecsSinceEpoch(epochMs(instant)).toUTC().toString(Qt::ISODateWithMs);
}

} // namespace solocron
