#pragma once

#include "job/job.h"

#include <QJsonObject>

namespace solocron {

struct Draft;

/// Whether a job runs a command or request of its own, or a callback of the program that embeds the node.
enum class Work { Own, Callback };

/// A job's keys on top of the [defaults] that can apply to it. Tables are merged, and `false` drops a
/// default.
QJsonObject withDefaults(const QJsonObject& own, const QJsonObject& defaults);

/// Relative paths start from `folder`. Values that are those of `defaults` share their memory. Throws
/// KeyError.
JobPtr defineJob(const QString& name, const QJsonObject& keys, Work work, const QString& folder,
                 const Draft* defaults = nullptr);

/// What is legal but probably not meant.
QStringList warningsAbout(const Job& job, const QJsonObject& keys, Instant now);

} // namespace solocron
