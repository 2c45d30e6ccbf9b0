#include "ui/models/text/words.h"

#include "base/text.h"
#include "ui/models/text/look.h"

#include <QLocale>
#include <QRegularExpression>

namespace solocron::ui {
namespace {

bool timesInUtc = false;

QString twoUnits(qint64 amount, int ratio, const char* large, const char* small) {
    const QString first = QString("%1 %2").arg(amount / ratio).arg(large);
    return amount % ratio == 0 ? first : QString("%1 %2 %3").arg(first).arg(amount % ratio).arg(small);
}

QString englishTime(const QDateTime& time, const QString& format) {
    return QLocale::c().toString(time, format);
}

} // namespace

QString tickingText(Duration length) {
    const qint64 seconds = std::max<qint64>(0, length / 1s);
    if (length < 1min) {
        return QString("%1 s").arg(seconds);
    }
    if (length < 1h) {
        return twoUnits(seconds, 60, "min", "s");
    }
    return length < 24h ? twoUnits(length / 1min, 60, "h", "min") : twoUnits(length / 1h, 24, "d", "h");
}

QString lengthText(Duration length) {
    if (length < 1s) {
        return QString("%1 ms").arg(std::max<qint64>(0, length.count()));
    }
    return length < 10s ? QString("%1 s").arg(double(length / 100ms) / 10) : tickingText(length);
}

QString relativeText(Instant instant, Instant now) {
    if (instant > now) {
        return "in " + tickingText(std::chrono::ceil<std::chrono::seconds>(instant - now));
    }
    const Duration age = now - instant;
    return age < 1s ? "just now" : tickingText(age < 1min ? age : age - age % 1min) + " ago";
}

void showTimesInUtc(bool utc) {
    timesInUtc = utc;
}

QDateTime shownTime(Instant instant) {
    const QDateTime local = QDateTime::fromMSecsSinceEpoch(epochMs(instant));
    return timesInUtc ? local.toUTC() : local;
}

QString timeText(Instant instant, Instant now) {
    const QDateTime time = shownTime(instant);
    const QDate today = shownTime(now).date();
    if (time.date() == today) {
        return englishTime(time, "HH:mm:ss");
    }
    return englishTime(time, time.date().year() == today.year() ? "d MMM HH:mm:ss" : "d MMM yyyy HH:mm");
}

QString fullTimeText(Instant instant) {
    return englishTime(shownTime(instant), "ddd d MMM yyyy, HH:mm:ss t");
}

QString withShownTimes(const QString& sentence, Instant now) {
    static const QRegularExpression time(R"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z)");
    QString shown = sentence;
    for (const QRegularExpressionMatch& match : time.globalMatch(sentence.left(2000))) {
        const QDateTime parsed = QDateTime::fromString(match.captured(), Qt::ISODateWithMs);
        if (parsed.isValid()) {
            shown.replace(match.captured(), timeText(fromEpochMs(parsed.toMSecsSinceEpoch()), now));
        }
    }
    return shown;
}

QString forWindow(QString sentence, Instant now) {
    static const QRegularExpression advice(
        "(;|, (and|or|which)) [^;,.`]*"
        "`solocron (logs|rerun|cancel|why|resume|locks|unlock|undrain|forget|nodes|runs|jobs|events)\\b[^`]*`"
        "(`[^`]*`|[^;.`])*");
    return withShownTimes(sentence.remove(advice), now);
}

QString numberText(qint64 number) {
    return QLocale(QLocale::English).toString(number);
}

QString countText(qint64 count, const QString& noun) {
    return numberText(count) + ' ' + noun + (count == 1 ? "" : "s");
}

QString dotted(QStringList parts) {
    parts.removeAll(QString());
    return parts.join(" · ");
}

QString oneLine(const QString& text, int limit) {
    return text.size() <= limit ? printable(text) : printable(text.left(limit)) + "…";
}

QString plainTip(const QString& text) {
    const QString escaped = text.left(1000).toHtmlEscaped();
    const char* wrapping = text.size() < 200 ? "pre" : "pre-wrap";
    return text.isEmpty() ? text : QString("<p style='white-space:%1'>%2</p>").arg(wrapping, escaped);
}

QString outcomeText(const Run& run) {
    const QString name = capitalised(QString(nameOf(run.outcome)).replace('_', ' '));
    return run.count > 1 ? name + " × " + numberText(run.count) : name;
}

QString circumstanceText(const Run& run) {
    return dotted({run.cause == Cause::Schedule ? QString() : QString(nameOf(run.cause)),
                   run.shard ? QString("shard %1").arg(*run.shard) : QString(),
                   run.attempt > 1 ? QString("attempt %1").arg(run.attempt) : QString()});
}

QString reasonText(const Run& run) {
    if (!run.reason.isEmpty()) {
        return oneLine(run.reason);
    }
    return run.exitCode.value_or(0) != 0 ? QString("exit status %1").arg(*run.exitCode) : QString();
}

QString summaryText(const Run& run, Instant now) {
    const auto length = lengthOf(run, now);
    QStringList lines{dotted({oneLine(run.job), circumstanceText(run)}),
                      dotted({outcomeText(run), length ? lengthText(*length) : "", oneLine(run.node)}),
                      fullTimeText(startOf(run)), reasonText(run)};
    lines.removeAll(QString());
    return lines.join('\n');
}

std::optional<Duration> lengthOf(const Run& run, Instant now) {
    if (!run.startedAt) {
        return {};
    }
    return std::max(Duration(), run.finishedAt.value_or(now) - *run.startedAt);
}

Instant startOf(const Run& run) {
    return run.startedAt.value_or(run.scheduledAt);
}

} // namespace solocron::ui
