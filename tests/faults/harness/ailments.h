#pragma once

#include "faults/harness/stage.h"

/// Faults that stop one job and leave everything else well. They have jobs of their own, which no witness
/// sees.
namespace solocron::faults {

enum class Ailment { Hang, Lock, Parent };

/// Their jobs, as TOML; empty if the plan has no ailments.
QString ailingJobs(const Stage& stage);

/// Causes and mends the ailment until the faults are over. It is a problem if the job stays `ok` while it is
/// stopped, or is not `ok` again after the mending.
void ail(Stage& stage, Ailment ailment, const QString& url);

} // namespace solocron::faults
