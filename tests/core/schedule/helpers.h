#pragma once

#include "schedule/duration.h"
#include "schedule/schedule.h"

namespace solocron::test {

/// Up to `count` firings after a time, with spaces between them, or "never".
inline QString firings(const Schedule& schedule, const QString& after, int count = 1) {
    QStringList times;
    for (auto at = schedule.next(parseInstant(after)); at && times.size() < count; at = schedule.next(*at)) {
        times += formatScheduled(*at);
    }
    return times.isEmpty() ? "never" : times.join(' ');
}

} // namespace solocron::test
