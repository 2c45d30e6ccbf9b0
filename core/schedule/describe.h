#pragma once

#include "schedule/cron.h"

namespace solocron {

/// In words, starting with a capital: "Every day at 02:30".
QString describeCron(const Cron& cron);

/// In words, starting with a capital: "Every 90 seconds".
QString describeInterval(Duration period);

/// In words: "30 seconds after the last run ended".
QString describeFixedDelay(Duration delay);

} // namespace solocron
