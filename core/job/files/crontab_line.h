#pragma once

#include <QStringList>

#include <optional>

namespace solocron {

// The lines of a crontab, without blanks in front, as Debian's cron reads them, or else cronie. Both readers
// throw InputError.

struct CrontabVariable {
    QString name;
    QString value;
};

struct CrontabEntry {
    QString writtenSchedule;
    /// With one value for each of cronie's random ranges.
    QString schedule;
    QString user;
    QString command;
    /// What follows the first `%`.
    QString input;
    bool wasCut = false;
    /// It has the option -s: one run at a time.
    bool isSingle = false;
};

/// Nothing if the line does not set a variable.
std::optional<CrontabVariable> readCrontabVariable(const QString& line);

CrontabEntry readCrontabEntry(const QString& line, bool hasUser);

/// Whether the five fields use a form that Solocron accepts and Debian's cron does not run.
bool goesBeyondCron(const QString& schedule);

/// A job's name, from the program that the entry runs and a digest of the entry.
QString nameForEntry(const CrontabEntry& entry);

} // namespace solocron
