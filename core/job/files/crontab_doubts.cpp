#include "job/files/crontab_doubts.h"

#include "schedule/wording.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

#include <pwd.h>

#include <array>

namespace solocron {
namespace {

bool isUserHere(const QString& name) {
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 16'384> buffer{};
    getpwnam_r(name.toUtf8().constData(), &entry, buffer.data(), buffer.size(), &found);
    return found != nullptr;
}

/// A crontab is often imported on another machine than its own, and some users, as `sync`, are also programs.
bool startsWithUser(const QString& command) {
    static const QStringList usual{"root",   "www-data", "apache", "nobody",
                                   "ubuntu", "ec2-user", "deploy", "postgres"};
    static const QStringList programs{"mail", "man", "sync", "lp", "halt", "shutdown"};
    const QStringList words = command.simplified().split(' ');
    return words.size() > 1 && !words.first().contains('/') && !programs.contains(words.first()) &&
           (usual.contains(words.first()) ||
            (isUserHere(words.first()) && QStandardPaths::findExecutable(words.first()).isEmpty()));
}

/// Whether a quote, a backtick or a `$(` is still open at the end.
bool endsUnclosed(QString command) {
    static const QRegularExpression closed(R"(\\.|'[^']*'|"(?:[^"\\]|\\.)*+"|`[^`]*`|(?<!\S)#.*)");
    command.remove(closed);
    return command.contains('"') || command.contains('\'') || command.contains('`') ||
           command.count('(') > command.count(')');
}

QString doubtAboutPercent(const CrontabEntry& entry) {
    if (entry.wasCut && endsUnclosed(entry.command)) {
        return "cron ends a command at its first %, so this line never worked, and the job is cut there too; "
               "write "
               "\\% for each %, and import it again";
    }
    const bool isWithinWord = entry.command.endsWith('+') || entry.command.contains("://") ||
                              entry.command.contains("date ") || entry.command.contains("printf");
    return entry.wasCut && isWithinWord
               ? "cron ends a command at its first %, and gives it the rest as input; if "
                 "that was not meant, write \\% for each %, and import it again"
               : QString();
}

} // namespace

QString whyCronIgnores(const QString& path, bool isOneOfMany) {
    static const QRegularExpression plainName(R"(\A[A-Za-z0-9_-]+\z)");
    static const QRegularExpression leftover(
        R"(\A[.#]|(~|,v|\.(dpkg-\w+|ucf-\w+|rpm(save|orig|new)|cfsaved|swp|bak|orig|old|disabled))\z)");
    const QFileInfo file(path);
    if (file.absoluteDir().dirName() == "cron.d" && !file.fileName().contains(plainName)) {
        return "Debian's cron reads a file of cron.d only if its name has nothing but letters, digits, _ and "
               "-";
    }
    return isOneOfMany && file.fileName().contains(leftover) ? "cron does not read a backup or a leftover"
                                                             : QString();
}

QString caveatAbout(const CrontabVariable& variable) {
    static const QMap<QString, QString> caveats{
        {"MAILTO", "sends no mail by itself: each job below it has a notify line in a comment, which mails "
                   "failures once you enable it and set SMTP_URL"},
        {"CONTENT_TYPE", "has no equivalent: mail is always plain text in UTF-8"},
        {"CONTENT_TRANSFER_ENCODING", "has no equivalent: mail is always plain text in UTF-8"},
        {"RANDOM_DELAY", "delays nothing; spread is the nearest equivalent"},
        {"LOGNAME", "is left out, since cron does not let a crontab change it"},
        {"TZ", "is only given to the commands, as in cron; CRON_TZ or --zone sets the zone of the schedules"},
        {"CRON_WITHIN", "has no effect; max_late is the equivalent"},
        {"CRON_TZ", "sets the zone of the jobs below it, as in cronie; Debian's cron ignores it"}};
    const bool turnsMailOff = variable.name == "MAILTO" && variable.value.isEmpty();
    const QString caveat = turnsMailOff ? QString() : caveats.value(variable.name);
    return caveat.isEmpty() ? caveat : variable.name + ' ' + caveat;
}

QStringList doubtsAbout(const CrontabEntry& entry, bool hasUser) {
    QStringList doubts{doubtAboutPercent(entry)};
    if (entry.schedule != entry.writtenSchedule) {
        doubts += "cronie draws a value for ~ each time that it reads the file; the job keeps " +
                  inQuotes(entry.schedule);
    } else if (goesBeyondCron(entry.schedule)) {
        doubts += "Debian's cron does not run a range that wraps, or a step without a range; Solocron does";
    }
    if (hasUser && !isUserHere(entry.user)) {
        doubts += "there is no user " + inQuotes(entry.user) +
                  " on this machine; if the lines have no user column, leave out --system";
    }
    if (!hasUser && startsWithUser(entry.command)) {
        doubts += "the command starts with " + inQuotes(entry.command.simplified().section(' ', 0, 0)) +
                  "; if that is a user column, use --system";
    }
    doubts.removeAll(QString());
    return doubts;
}

} // namespace solocron
