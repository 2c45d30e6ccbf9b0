#pragma once

#include "job/job.h"

namespace solocron {

struct Crontab {
    QString fileName;
    /// Bytes that were not UTF-8 are U+FFFD, which only a comment may have.
    QString text;
    /// If cron does not read the file, which then has no text.
    QString whyIgnored;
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

/// Throws InputError if a file cannot be read, or is too large.
QList<Crontab> readCrontabs(const QStringList& paths);

/// One job for each line, as Debian's cron would run it. Throws InputError, naming the file and the line.
CrontabImport importCrontabs(const QList<Crontab>& crontabs, const CrontabOptions& options);

} // namespace solocron
