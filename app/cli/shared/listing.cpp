#include "cli/shared/listing.h"

#include "cli/shared/times.h"

namespace solocron::cli {

QString timeCell(std::optional<Instant> instant) {
    return instant ? shownTime(std::chrono::floor<std::chrono::seconds>(*instant)) : QString();
}

void printCutNotice(const char* which, qint64 shown, const char* filters) {
    printNotice(QString("there are more than the %1 %2 shown; raise --limit, or narrow it with %3")
                    .arg(which)
                    .arg(shown)
                    .arg(filters));
}

QString runSummary(const Run& run) {
    QStringList notes;
    if (run.shard) {
        notes += QString("shard %1").arg(*run.shard);
    }
    if (run.attempt > 1) {
        notes += QString("attempt %1").arg(run.attempt);
    }
    QString text = "run " + run.id + (notes.isEmpty() ? QString() : " (" + notes.join(", ") + ')');
    text += ' ' + QString(nameOf(run.outcome)).replace('_', ' ') +
            (run.node.isEmpty() ? QString() : " on " + run.node);
    if (!run.reason.isEmpty()) {
        return text + ": " + run.reason;
    }
    return run.exitCode.value_or(0) == 0 ? text : text + QString(": exit code %1").arg(*run.exitCode);
}

} // namespace solocron::cli
