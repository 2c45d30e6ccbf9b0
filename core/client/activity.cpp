#include "client/activity.h"

namespace solocron::client {

QString Output::text() const {
    if (dropped == 0) {
        return QString::fromUtf8(head + tail);
    }
    return QString::fromUtf8(head) + QString("\n[%1 bytes left out]\n").arg(dropped) +
           QString::fromUtf8(tail);
}

Instant timeOf(const Run& run) {
    return run.finishedAt.value_or(run.startedAt.value_or(run.readyAt.value_or(run.scheduledAt)));
}

bool isFinal(Outcome outcome) {
    return outcome != Outcome::Queued && outcome != Outcome::Running;
}

bool isFailure(Outcome outcome) {
    return outcome == Outcome::Failed || outcome == Outcome::TimedOut || outcome == Outcome::Lost;
}

} // namespace solocron::client
