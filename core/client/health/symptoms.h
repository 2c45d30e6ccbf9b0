#pragma once

#include "client/health/job_case.h"
#include "client/reading/fleet.h"

/// The conditions that health is made of. Each gives the cause and what to do next, or nothing. Times are
/// absolute, since the words also go into alerts.
namespace solocron::client {

struct Symptom {
    QString reason;
    /// The other job that it names.
    QString otherJob;
    bool mayPass = false;
};

/// A firing that eligible nodes have left unclaimed for this long will not be claimed by itself.
inline constexpr Duration longestUnclaimed = 30s;

/// These two bring `judgedUntil` forward to when the symptom would appear or go.
std::optional<Symptom> slowRunOf(JobCase& jobCase, Instant now);
std::optional<Symptom> stuckFiringsOf(JobCase& jobCase, const Fleet& fleet);

Symptom failureOf(const JobCase& jobCase);

/// The scheduled time of the job's earliest firing that has yet to succeed, the jobs before it aside.
Instant earliestOpenFiring(const JobCase& jobCase);

/// Whether its cursor is further behind than claiming it takes. Nothing is stored when that happens.
bool isCursorLate(const JobStatus& job, Instant now);

} // namespace solocron::client
