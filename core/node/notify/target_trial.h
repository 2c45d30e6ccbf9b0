#pragma once

#include "job/files/job_file.h"

namespace solocron::node {

struct TargetTrial {
    /// It holds no secret.
    QString label;
    /// The jobs that have this target, and "[cluster]".
    QStringList users;
    /// Empty if the target took the message.
    QString error;
};

/// Sends a test message to each distinct target, and runs an event loop until all have answered.
/// Throws InputError, having sent nothing, if the message for any of them cannot be made.
std::vector<TargetTrial> tryTargets(const JobSet& set);

} // namespace solocron::node
