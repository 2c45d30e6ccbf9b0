#pragma once

#include "client/job_status.h"

#include <QRegularExpression>

namespace solocron::client {

/// Picks jobs by name, tags and health. By default it picks all.
class JobFilter {
public:
    JobFilter() = default;
    /// The glob matches the whole name, with *, ? and […]; an empty one matches any. A job needs every tag,
    /// and one of the healths if any is given. Throws InputError for a bad glob.
    JobFilter(const QString& glob, QStringList tags, QList<Health> healths = {});

    bool admits(const JobStatus& job) const;

private:
    QRegularExpression name_;
    QStringList tags_;
    QList<Health> healths_;
};

} // namespace solocron::client
