#pragma once

#include "client/job_status.h"
#include "client/lock_status.h"
#include "client/node_status.h"

#include <QJsonObject>

/// What users' programs see, from `--json` and from the HTTP API alike.
namespace solocron::client {

// What does not apply is null.
QJsonValue jsonText(const QString& text);
QJsonValue jsonScheduled(std::optional<Instant> instant);
QJsonValue jsonMeasured(std::optional<Instant> instant);

template <typename T>
QJsonValue jsonOptional(const std::optional<T>& value) {
    return value ? QJsonValue(*value) : QJsonValue();
}

QJsonObject runToJson(const Run& run);
QJsonObject jobToJson(const JobStatus& job);
QJsonObject nodeToJson(const NodeStatus& node);
QJsonObject lockToJson(const LockStatus& lock);

} // namespace solocron::client
