#include "cli/shared/stopping.h"

#include "cli/shared/print.h"
#include "client/diagnosis/wording.h"

namespace solocron::cli {

void printCancellation(const QString& job, const client::Cancellation& cancellation) {
    if (cancellation.dropped > 0) {
        printLine(
            QString("%1: dropped %2").arg(titleOf(job), client::counted(cancellation.dropped, "queued run")));
    }
    for (const Run& run : cancellation.confirmed) {
        printLine(QString("%1: run %2 has ended on %3").arg(run.job, run.id, run.node));
    }
    for (const Run& run : cancellation.unconfirmed) {
        printLine(QString("%1: %3 has not confirmed the end of run %2; the order stands, and `solocron runs "
                          "%1` will show it")
                      .arg(run.job, run.id, run.node));
    }
    if (cancellation.dropped == 0 && cancellation.confirmed.empty() && cancellation.unconfirmed.empty()) {
        printLine(titleOf(job) + ": nothing is running or queued");
    }
}

QStringList jobsOrAll(const QStringList& jobs, bool all) {
    if (jobs.isEmpty() != all || jobs.contains(client::everyJob)) {
        throw InputError("give either the names of jobs, or --all for the whole namespace");
    }
    return all ? QStringList{client::everyJob} : jobs;
}

QString titleOf(const QString& job) {
    return job == client::everyJob ? "all jobs" : job;
}

} // namespace solocron::cli
