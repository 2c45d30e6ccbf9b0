#pragma once

#include "job/run.h"

#include <QDateTime>

/// Values as the screen words them.
namespace solocron::ui {

/// Two units at most: "40 ms", "2.5 s", "3 min 10 s", "2 d 4 h".
QString lengthText(Duration length);
/// The same in whole seconds, for a figure that ticks.
QString tickingText(Duration length);
/// "in 4 s", "3 min ago" or "now".
QString relativeText(Instant instant, Instant now);

/// Times are in this computer's zone unless this is set.
void showTimesInUtc(bool utc);
QDateTime shownTime(Instant instant);
/// The time of day, after the date if that is not today's.
QString timeText(Instant instant, Instant now);
/// With the date and the zone.
QString fullTimeText(Instant instant);

/// The sentence with its RFC 3339 times as timeText() gives them.
QString withShownTimes(const QString& sentence, Instant now);

/// A sentence of the command line's, with shown times, and without its advice to run a command that the
/// window has a button or a view for.
QString forWindow(QString sentence, Instant now);

QString numberText(qint64 number);
/// "1 job", "10,000 jobs".
QString countText(qint64 count, const QString& noun);
/// The parts that are not empty, with dots between them.
QString dotted(QStringList parts);

/// Any text as one short line, with control characters spelled out.
QString oneLine(const QString& text, int limit = 300);
/// A tooltip that shows the text as it is, even if it looks like HTML.
QString plainTip(const QString& text);

/// "Timed out", "Skipped × 12".
QString outcomeText(const Run& run);
/// What sets the run apart from a first attempt on schedule: "trigger · shard 2 · attempt 3".
QString circumstanceText(const Run& run);
/// The reason or else the exit code, where it says something.
QString reasonText(const Run& run);
/// A few lines for a tooltip.
QString summaryText(const Run& run, Instant now);

/// How long it took or has taken so far; nothing if it never started.
std::optional<Duration> lengthOf(const Run& run, Instant now);
/// Its start or, if it has none, its firing.
Instant startOf(const Run& run);

} // namespace solocron::ui
