#include "cli/shared/stopping.h"

#include "cli/shared/print.h"
#include "client/diagnosis/wording.h"

namespace solocron::cli {
namespace {

bool foundNothing(const client::Cancellation& cancellation) {
    return cancellation.dropped == 0 && cancellation.confirmed.empty() && cancellation.unconfirmed.empty();
}

} // namespace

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
    if (foundNothing(cancellation)) {
        printLine(titleOf(job) + ": nothing is running or queued");
    }
}

void printWhatIsStillToCome(client::Console& console, const QString& name,
                            const client::Cancellation& cancellation) {
    const client::JobStatus job = blockOn(console.job(name));
    const bool isHeldOff =
        job.pause && (!job.pause->until || (job.nextAt && *job.nextAt < *job.pause->until));
    if (isHeldOff || job.state == client::JobState::Retired) {
        return;
    }
    const QString cure =
        QString("to stop that, run `solocron pause %1`, or take the job out of its file").arg(name);
    if (job.nextAt && (foundNothing(cancellation) || !job.definition->schedule.next(*job.nextAt))) {
        printLine(QString("%1: it will still fire at %2; %3")
                      .arg(name, client::moment(*job.nextAt, blockOn(console.now())), cure));
    } else if (foundNothing(cancellation) && !job.definition->after.isEmpty()) {
        printLine(QString("%1: it will still run after %2; %3")
                      .arg(name, client::listed(job.definition->after), cure));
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
