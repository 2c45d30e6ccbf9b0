#pragma once

#include "client/health/job_case.h"
#include "client/reading/fleet.h"

namespace solocron::client {

struct CaseLookup {
    /// Null for a job that is not known.
    std::function<JobCase*(const QString&)> find;
    /// False while jobs are still being read, so that one that is not known may yet exist.
    bool isComplete = true;
};

/// The one judgement of health, for every view and alert. The jobs' states must be judged and their evidence
/// gathered. A job that they run `after` and that is not among them is taken as it was last judged.
void judgeHealth(const std::vector<JobCase*>& cases, const CaseLookup& lookup, const Fleet& fleet);

} // namespace solocron::client
