#pragma once

#include "job/files/crontab_line.h"

/// Where a crontab may not do what its writer meant, or does something else here than under cron.
namespace solocron {

/// Why cron passes over a file of this path; empty if it does not. `isOneOfMany`: a pattern may have named
/// it.
QString whyCronIgnores(const QString& path, bool isOneOfMany);

/// Why a variable that steers some cron has another effect here; empty for any other variable.
QString caveatAbout(const CrontabVariable& variable);

QStringList doubtsAbout(const CrontabEntry& entry, bool hasUser);

} // namespace solocron
