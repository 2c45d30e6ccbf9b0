#pragma once

#include "client/console.h"

namespace solocron::cli {

/// Says what was cancelled, and names the nodes that have not confirmed.
void printCancellation(const QString& job, const client::Cancellation& cancellation);

/// The jobs named, or {everyJob} for --all. Throws InputError unless just one of the two is given.
QStringList jobsOrAll(const QStringList& jobs, bool all);

/// The job's name, or "all jobs".
QString titleOf(const QString& job);

} // namespace solocron::cli
