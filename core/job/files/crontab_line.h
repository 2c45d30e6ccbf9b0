#pragma once

#include <QStringList>

#include <optional>

namespace solocron {

// The lines of a crontab, without blanks in front, as Debian's cron reads them. Both readers throw
// InputError.

struct CrontabVariable {
    QString name;
    QString value;
};

struct CrontabEntry {
    QString schedule;
    QString user;
    QString command;
    /// What follows the first `%`.
    QString input;
};

/// Nothing if the line does not set a variable.
std::optional<CrontabVariable> readCrontabVariable(const QString& line);

CrontabEntry readCrontabEntry(const QString& line, bool hasUser);

/// Whether the five fields use a form that Solocron accepts and Debian's cron does not run.
bool goesBeyondCron(const QString& schedule);

/// A job's name, from the program that the entry runs and a digest of the entry.
QString nameForEntry(const CrontabEntry& entry);

} // namespace solocron
