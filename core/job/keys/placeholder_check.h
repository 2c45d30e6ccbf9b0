#pragma once

#include "job/job.h"

namespace solocron {

/// The names of the facts that every run has, such as SOLOCRON_JOB.
const QStringList& runFactNames();

/// One for each `${SOLOCRON_…}` that is no fact where the job has it, and no variable of this process either.
QStringList warningsAboutPlaceholders(const Job& job);

} // namespace solocron
