#pragma once

#include "base/time.h"

namespace solocron {

/// Reads `500ms`, `9s`, `1h30m`, `1.5h` or `2d`, in any letter case and with or without spaces. A bare
/// number is seconds. Throws InputError, also for more than 100 years.
Duration parseDuration(const QString& text);

/// The exact length, as parseDuration reads it: "1h30m", "2s500ms", "0s".
QString formatDuration(Duration duration);

/// Reads RFC 3339, such as 2027-01-15T09:00:00Z. The offset is required. Throws InputError.
Instant parseInstant(const QString& text);

/// Reads a number of bytes: `512`, `64KiB`, `1 MB`. Throws InputError.
qint64 parseSize(const QString& text);

} // namespace solocron
