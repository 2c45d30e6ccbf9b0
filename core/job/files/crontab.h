#pragma once

#include "job/job.h"

namespace solocron {

struct Crontab {
    QString fileName;
    QString text;
};

struct CrontabOptions {
    RunOn runOn = RunOn::One;
    /// Whether lines have a user column, as in /etc/crontab and /etc/cron.d.
    bool system = false;
    /// Whose crontab it is. Empty: the jobs run as the node's user.
    QString user;
    /// The zone that cron ran in. Empty: this machine's.
    QString zone;
};

struct CrontabImport {
    /// A job file that passes `check`.
    QString toml;
    /// What has no equivalent, each with its file and line.
    QStringList warnings;
};

/// Throws InputError if the file cannot be read, is too large or is not UTF-8.
Crontab readCrontab(const QString& path);

/// One job for each line, as Debian's cron would run it. Throws InputError, naming the file and the line.
CrontabImport importCrontabs(const QList<Crontab>& crontabs, const CrontabOptions& options);

} // namespace solocron
