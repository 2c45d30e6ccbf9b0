#pragma once

#include "schedule/cron.h"
#include "schedule/schedule.h"

namespace solocron {

struct ParsedCron {
    Cron cron;
    /// Whether the expression has a field for seconds.
    bool hasSeconds = false;
    QStringList warnings;
};

/// Reads a cron expression, or a macro that stands for one. Throws InputError, naming the field.
ParsedCron parseCron(const QString& expression, std::optional<Dialect> dialect);

} // namespace solocron
