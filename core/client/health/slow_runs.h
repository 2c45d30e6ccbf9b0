#pragma once

#include "client/health/symptom.h"

namespace solocron::client {

std::optional<Symptom> slowRunOf(JobCase& jobCase, Instant now);

/// The two ways in which slow runs make their own job stuck.
std::optional<Symptom> skipsBehindSlowRun(JobCase& jobCase, Instant now);
std::optional<Symptom> replacementsInARow(JobCase& jobCase, Instant now);

} // namespace solocron::client
