#pragma once

#include "job/job.h"

namespace solocron {

/// Reads `NAME=value` lines, with optional `export` and quotes, `#` comments and blank lines. Nothing is
/// expanded. Throws InputError, naming the file and the line but never a value.
TextMap readEnvFile(const QString& path);

} // namespace solocron
