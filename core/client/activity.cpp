#include "client/activity.h"

namespace solocron::client {

QString Output::text() const {
    if (dropped == 0) {
        return QString::fromUtf8(head + tail);
    }
    return QString::fromUtf8(head) + gapNote(dropped) + QString::fromUtf8(tail);
}

bool RunQuery::admits(const Run& run) const {
    const Instant begun = run.startedAt.value_or(std::min(run.scheduledAt, timeOf(run)));
    return wants(run.outcome) && (node.isEmpty() || run.node == node) &&
           (!since || !isFinal(run.outcome) || timeOf(run) >= *since) && (!until || begun <= *until);
}

Instant timeOf(const Run& run) {
    return run.finishedAt.value_or(run.startedAt.value_or(run.readyAt.value_or(run.scheduledAt)));
}

QString firingOf(const Run& run) {
    return run.firing.isEmpty() ? run.id : run.firing;
}

bool isFinal(Outcome outcome) {
    return outcome != Outcome::Queued && outcome != Outcome::Running;
}

bool isFailure(Outcome outcome) {
    return outcome == Outcome::Failed || outcome == Outcome::TimedOut || outcome == Outcome::Lost;
}

} // namespace solocron::client
