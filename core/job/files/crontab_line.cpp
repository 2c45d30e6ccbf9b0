#include "job/files/crontab_line.h"

#include "base/error.h"
#include "schedule/foreign_syntax.h"
#include "schedule/wording.h"

#include <QCryptographicHash>
#include <QRegularExpression>
#include <QtEndian>

#include <array>

namespace solocron {
namespace {

QString takeWord(QString& rest) {
    static const QRegularExpression firstWord(R"(\A([^ \t]*)[ \t]*)");
    const auto match = firstWord.match(rest);
    QString word = match.captured(1);
    rest = rest.mid(match.capturedEnd());
    return word;
}

/// Takes words for as long as `rest` starts with one of this shape.
QStringList takeWordsLike(QString& rest, const QRegularExpression& shape) {
    QStringList words;
    for (QString after = rest; takeWord(after).contains(shape);) {
        words += takeWord(rest);
    }
    return words;
}

/// Cron would take a sixth field for the command. Other programs differ on what it means, and on `%`.
void refuseFurtherFields(const QStringList& fields, QString rest) {
    static const QRegularExpression timeField(
        R"(\A([\d*?][\d*?,/#LW-]*|(SUN|MON|TUE|WED|THU|FRI|SAT)L?|(?i:(sun|mon|tue|wed|thu|fri|sat)[,#-]\S+))\z)");
    const QStringList all = fields + takeWordsLike(rest, timeField);
    if (all.size() == fields.size()) {
        return;
    }
    QStringList readings;
    if (const QString keys = keysForCronWithYear(all.join(' ')); !keys.isEmpty()) {
        readings += keys + " if the last is the year, as in supercronic";
    }
    if (all.size() == 6) {
        readings += "schedule = " + inQuotes(all.join(' ')) + " if the first is the second, as in Spring";
    }
    throw InputError(
        QString("the line has %1 time fields, and cron's have five; write this job by hand").arg(all.size()) +
        (readings.isEmpty() ? QString() : ", with " + readings.join(", or ")));
}

QString takeSchedule(QString& rest) {
    static const QRegularExpression takesArgument(R"(\A@(every|delay|at)\z)",
                                                  QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression argument(R"(\A(([\d.]+(ms|[smhd]))+|\d{4}-\S+)\z)");
    // To cronie, a dash in front means that the run is not logged.
    rest.remove(0, rest.startsWith('-') ? 1 : 0);
    QStringList fields{takeWord(rest)};
    if (fields.first().startsWith('@')) {
        return (fields.first().contains(takesArgument) ? fields + takeWordsLike(rest, argument) : fields)
            .join(' ');
    }
    while (fields.size() < 5 && !rest.isEmpty()) {
        fields += takeWord(rest);
    }
    refuseFurtherFields(fields, rest);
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
    rest = rest.mid(at);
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

/// Draws from the line, so that importing it again gives the same job.
QString withRandomRangesDrawn(const QString& schedule, const QString& line) {
    static const QRegularExpression range(R"((\w*)~(\w*)(?:/(\d{1,2})\b)?)");
    static constexpr std::array<std::pair<int, int>, 5> bounds{{{0, 59}, {0, 23}, {1, 31}, {1, 12}, {0, 6}}};
    QStringList fields = schedule.split(' ');
    for (qsizetype i = 0; fields.size() == 5 && i < 5; ++i) {
        for (auto match = range.match(fields[i]); match.hasMatch(); match = range.match(fields[i])) {
            const qsizetype first =
                match.capturedLength(1) > 0 ? rankInRange(match.captured(1)) : bounds.at(i).first;
            const qsizetype last =
                match.capturedLength(2) > 0 ? rankInRange(match.captured(2)) : bounds.at(i).second;
            if (first < bounds.at(i).first || first > last || last > bounds.at(i).second + (i == 4 ? 1 : 0)) {
                throw InputError("the random range " + inQuotes(match.captured()) +
                                 " does not fit its field");
            }
            const QByteArray seed =
                QCryptographicHash::hash((line + fields.join(' ')).toUtf8(), QCryptographicHash::Sha256);
            const int step = match.captured(3).toInt();
            const qsizetype width = std::min<qsizetype>(last - first + 1, step > 0 ? step : 60);
            const QString drawn = QString::number(first + qFromBigEndian<quint32>(seed.constData()) % width);
            fields[i].replace(match.capturedStart(), match.capturedLength(),
                              match.hasCaptured(3) ? QString("%1-%2/%3").arg(drawn).arg(last).arg(step)
                                                   : drawn);
        }
    }
    return fields.join(' ');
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
    // In cronie and the BSDs: mail only a failure, do not log, and run one at a time.
    static const QRegularExpression option(R"(\A-[nqs]+\z)");
    QString rest = line;
    CrontabEntry entry{.writtenSchedule = takeSchedule(rest)};
    entry.schedule = withRandomRangesDrawn(entry.writtenSchedule, line.simplified());
    entry.user = hasUser ? takeWord(rest) : QString();
    entry.isSingle = takeWordsLike(rest, option).join("").contains('s');
    entry.command = takeCommand(rest);
    entry.wasCut = !rest.isEmpty();
    entry.input = inputFrom(rest.mid(1));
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
