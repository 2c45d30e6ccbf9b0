#pragma once

#include "job/run.h"

namespace solocron {

/// To about three digits, in a form that parseSize reads: "512B", "1.5MiB", "64MiB".
QString formatSize(qint64 bytes);

/// Such as "3/10 uploading".
QString formatProgress(const RunProgress& progress);

} // namespace solocron
