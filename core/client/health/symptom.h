#pragma once

#include "client/health/job_case.h"

/// What the conditions that health is made of share. Each condition gives a Symptom or nothing, and brings
/// the case's `judgedUntil` forward to when that would change.
namespace solocron::client {

struct Symptom {
    /// The cause and what to do next. Its times are absolute, since it also goes into alerts.
    QString reason;
    /// The other job that it names.
    QString otherJob;
    /// As in JobCase.
    bool mayPass = false;
};

inline constexpr qint64 passesInARow = 3;

/// Empty if none was gathered.
const Evidence& evidenceOf(const JobCase& jobCase);
void judgeAgainBy(JobCase& jobCase, Instant time);

/// Whether it was skipped with a reason that starts so.
bool wasSkippedFor(const Run& record, const char* reason);
/// Whether it was skipped at a lock that has no expiry, or is another job's.
bool isLastingRefusal(const Run& record);

/// For a job that is failing.
Symptom failureOf(const JobCase& jobCase);

} // namespace solocron::client
