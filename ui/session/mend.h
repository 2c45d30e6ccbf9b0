#pragma once

#include "client/job_status.h"
#include "ui/session/rules.h"

namespace solocron::ui {

struct Trouble;

/// The one operation that is most likely to end a trouble, and the words on its button.
struct Mend {
    Operation operation;
    Selection subject;
    QString label;
};

/// The job to look at and to mend: the first cause of a blocked job, the one whose slow run has a stuck
/// job's place, or else the job itself.
const client::JobStatus& culpritOf(const client::JobStatus& job, Session& session);
/// The culprit's run that the job's health names as slow.
std::optional<Run> slowRunOf(const client::JobStatus& job, Session& session);

/// `failure` is the culprit's run that is left to mend, if that is known.
std::optional<Mend> mendFor(const client::JobStatus& job, const std::optional<Run>& failure,
                            Session& session);
/// For a trouble that is not a job's.
std::optional<Mend> mendFor(const Trouble& trouble, Session& session);

} // namespace solocron::ui
