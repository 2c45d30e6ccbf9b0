#pragma once

#include "job/job.h"

namespace solocron {

/// Reads `NAME=value` lines, with optional `export` and quotes, `#` comments and blank lines. Nothing is
/// expanded. Throws InputError, naming the file and the line but never a value.
TextMap readEnvFile(const QString& path);

/// Says so if the value seems meant to be expanded, as `$PATH:/opt` does; else empty. `others` are the names
/// of the variables beside it. The value is not repeated.
QString doubtAboutValue(const QString& name, const QString& value, const QStringList& others);

/// The same for the jobs' `env`, and for each `env_file` that can be read here.
QStringList warningsAboutVariables(const std::vector<JobPtr>& jobs);

} // namespace solocron
