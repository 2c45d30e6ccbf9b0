#pragma once

#include "job/job.h"

#include <QJsonObject>

#include <functional>
#include <vector>

namespace solocron {

struct JobSet {
    std::vector<JobPtr> jobs;
    /// What is legal but probably not meant, each with its file and line.
    QStringList warnings;
    /// The targets of [cluster].
    QList<NotifySpec> clusterNotify;
};

/// Is shown each job's keys as read, with [defaults] applied and `name` added. They include secrets.
using JobObserver = std::function<void(const QJsonObject& keys)>;

// All of these may be called from any thread. They throw InputError, naming the file and the line.

/// The files that `paths` stand for. A folder stands for its *.toml files, sorted, less hidden ones.
QStringList jobFilesIn(const QStringList& paths);

/// The jobs of files or folders, in the order written, checked as one set.
JobSet loadJobs(const QStringList& paths, const JobObserver& observer = {});

/// The jobs of one file's text, checked as one set. A relative `dir` or `env_file` starts from the
/// folder of `fileName`.
JobSet parseJobs(const QString& text, const QString& fileName, const JobObserver& observer = {});

/// A job whose work is a callback. `schedule` may be empty. `optionsToml` holds any job keys that do
/// not describe a command or a request, such as `timeout = "5s"`.
JobPtr callbackJob(const QString& name, const QString& schedule, const QString& optionsToml = {});

/// Refuses duplicate names and `after` cycles. Returns warnings, such as an `after` name that is not
/// in the set.
QStringList checkJobSet(const std::vector<JobPtr>& jobs);

} // namespace solocron
