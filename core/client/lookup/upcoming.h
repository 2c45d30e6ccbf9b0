#pragma once

#include "job/run.h"

#include <QJsonObject>

namespace solocron::client {

/// A firing that is to come, or a run that waits.
struct Upcoming {
    QString job;
    /// In the past if it is due, and has not started.
    Instant at;
    /// Nothing for a firing.
    std::optional<Run> run;
    /// What may keep it from starting then, or what is not listed after it.
    QString note;
};

QJsonObject upcomingToJson(const Upcoming& upcoming);

} // namespace solocron::client
