#pragma once

#include "base/time.h"

#include <sys/types.h>

#include <optional>
#include <vector>

namespace solocron::run {

/// What a command's processes use at one moment, from /proc.
struct TreeSample {
    /// With that of the children that they have waited for.
    Duration cpuTime{};
    /// Their resident bytes together, or the most that one of them has had, if that is more.
    qint64 peakMemory = 0;
    bool hasPassedLimit = false;
};

/// Pages that the processes share count once. Mapped files do not count against the limit, since the kernel
/// can drop them. `peakSoFar` saves work where the result could not be a new peak. It may block.
TreeSample sampleTree(const std::vector<pid_t>& processes, std::optional<qint64> memoryLimit,
                      qint64 peakSoFar);

} // namespace solocron::run
