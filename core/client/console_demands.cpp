#include "client/console.h"

#include "client/context.h"

namespace solocron::client {

Task<std::vector<Run>> Console::trigger(QString job, Demand demand) {
    if (!demand.params.isEmpty() || demand.at || demand.in || demand.key) {
        throw Error("a trigger takes no parameters, time or key yet");
    }
    std::vector<Run> runs = co_await trigger(job, demand.force);
    co_return runs;
}

Task<Cancellation> Console::cancelByKey(QString job, QString key) {
    co_await context_->requireJob(job);
    throw FieldError("key", QString("%1 has no running or queued run with the key %2").arg(job, key));
}

Task<std::vector<Run>> Console::rerun(QString job, QString runId, bool) {
    co_await context_->requireJob(job);
    throw FieldError("run", QString("%1 cannot run %2 again yet").arg(job, runId));
}

Task<std::vector<Run>> Console::delayedRuns(QStringList, Instant, int) {
    co_return std::vector<Run>();
}

} // namespace solocron::client
