#pragma once

#include "client/console.h"

namespace solocron::cli {

/// Says what was cancelled, and names the nodes that have not confirmed.
void printCancellation(const QString& job, const client::Cancellation& cancellation);

/// A firing is no run until its time, so `cancel` cannot reach it. Says what stops the next one, if it is the
/// job's last or nothing was cancelled.
void printWhatIsStillToCome(client::Console& console, const QString& name,
                            const client::Cancellation& cancellation);

/// The jobs named, or {everyJob} for --all. Throws InputError unless just one of the two is given.
QStringList jobsOrAll(const QStringList& jobs, bool all);

/// The job's name, or "all jobs".
QString titleOf(const QString& job);

} // namespace solocron::cli
