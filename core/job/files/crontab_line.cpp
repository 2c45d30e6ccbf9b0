#include "job/files/crontab_line.h"

#include "base/error.h"
#include "schedule/wording.h"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace solocron {
namespace {

QString takeWord(QString& rest) {
    static const QRegularExpression firstWord(R"(\A([^ \t]*)[ \t]*)");
    const auto match = firstWord.match(rest);
    QString word = match.captured(1);
    rest = rest.mid(match.capturedEnd());
    return word;
}

QString takeSchedule(QString& rest) {
    QStringList fields{takeWord(rest)};
    while (!fields.first().startsWith('@') && fields.size() < 5 && !rest.isEmpty()) {
        fields += takeWord(rest);
    }
    return fields.join(' ');
}

/// Cron takes the backslash off `\%` and off `\\`.
QString takeCommand(QString& rest) {
    QString command;
    qsizetype at = 0;
    for (; at < rest.size() && rest[at] != '%'; ++at) {
        if (const QStringView pair = QStringView(rest).mid(at, 2); pair == u"\\%" || pair == u"\\\\") {
            ++at;
        }
        command += rest[at];
    }
    rest = rest.mid(at + 1);
    return command;
}

QString inputFrom(QString text) {
    static const QRegularExpression lineBreak(R"((?<!\\)%)");
    text.replace(lineBreak, "\n").replace("\\%", "%");
    return text.isEmpty() || text.endsWith('\n') ? text : text + '\n';
}

qsizetype rankInRange(const QString& bound) {
    static const QStringList weekdays = QString("sun mon tue wed thu fri sat").split(' ');
    static const QStringList months = QString("- jan feb mar apr may jun jul aug sep oct nov dec").split(' ');
    const QString name = bound.left(3).toLower();
    return std::max({weekdays.indexOf(name), months.indexOf(name), qsizetype(bound.toInt())});
}

/// The first program that is neither a guard, such as `test -x` or `cd`, nor a wrapper, such as `nice`.
QString programOf(const QString& command) {
    static const QRegularExpression separator(R"(&&|\|\||;)");
    static const QRegularExpression guard(R"(\A(\[+|test|cd|command|sleep|source|export|fi|\.)\z)");
    static const QRegularExpression wrapper(
        R"(\A([{(!]|if|then|nice|ionice|env|exec|sudo|-.*|\d+|\w+=.*)\z)");
    static const QRegularExpression foreign(R"([^\p{L}\p{Nd}_-])");
    for (const QString& part : command.split(separator)) {
        const QStringList words = part.simplified().split(' ');
        const auto word =
            std::ranges::find_if(words, [](const QString& each) { return !each.contains(wrapper); });
        if (word != words.end() && !word->contains(guard)) {
            const QString name = word->section('/', -1).section('.', 0, 0).remove(foreign);
            return name.isEmpty() || name.size() > 60 ? "job" : name;
        }
    }
    return "job";
}

} // namespace

std::optional<CrontabVariable> readCrontabVariable(const QString& line) {
    static const QRegularExpression setting(R"(\A(["']?)([^ \t="']+)\1[ \t]*=[ \t]*(.*))");
    const auto match = setting.match(line);
    if (!match.hasMatch()) {
        return {};
    }
    const QString value = match.captured(3).trimmed();
    if (!value.startsWith('"') && !value.startsWith('\'')) {
        return CrontabVariable{match.captured(2), value};
    }
    if (value.indexOf(value.front(), 1) != value.size() - 1) {
        throw InputError("the quotes must go around the whole value of " + inQuotes(match.captured(2)));
    }
    return CrontabVariable{match.captured(2), value.mid(1).chopped(1)};
}

CrontabEntry readCrontabEntry(const QString& line, bool hasUser) {
    static const QRegularExpression userName(R"(\A\w[\w.@-]*\$?\z)");
    QString rest = line;
    CrontabEntry entry{.schedule = takeSchedule(rest)};
    entry.user = hasUser ? takeWord(rest) : QString();
    entry.command = takeCommand(rest);
    entry.input = inputFrom(rest);
    if (entry.command.trimmed().isEmpty() || (hasUser && !entry.user.contains(userName))) {
        throw InputError(QString("expected NAME=value, or five time fields%1 and a command")
                             .arg(hasUser ? ", a user" : ""));
    }
    return entry;
}

bool goesBeyondCron(const QString& schedule) {
    static const QRegularExpression stepWithoutRange(R"((\A|[ ,])\w+/)");
    static const QRegularExpression range(R"((\w+)-(\w+))");
    for (const QRegularExpressionMatch& match : range.globalMatch(schedule)) {
        if (rankInRange(match.captured(1)) > rankInRange(match.captured(2))) {
            return true;
        }
    }
    return schedule.contains(stepWithoutRange);
}

QString nameForEntry(const CrontabEntry& entry) {
    const QByteArray all =
        QStringList{entry.schedule, entry.user, entry.command.trimmed(), entry.input}.join('\n').toUtf8();
    return programOf(entry.command) + '-' +
           QCryptographicHash::hash(all, QCryptographicHash::Sha256).toHex().left(6);
}

} // namespace solocron
