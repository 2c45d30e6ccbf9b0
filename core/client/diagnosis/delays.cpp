#include "client/diagnosis/delays.h"

#include "client/diagnosis/wording.h"

namespace solocron::client {

const Member* nodeThatHoldsDelayedRuns(const JobStatus& job, const Fleet& fleet) {
    const auto found = std::ranges::find_if(fleet.members, [&](const Member& member) {
        const bool couldRerun = job.definition->rerunLost && fleet.aliveNames.contains(member.record.name);
        return member.record.version.startsWith("0.1.") &&
               (couldRerun || member.isEligible(job.name, job.digest));
    });
    return found == fleet.members.end() ? nullptr : &*found;
}

Task<QString> describeDelayedRuns(store::Store* store, QString job, Instant now) {
    const QByteArray key = store->keys().delayed(job);
    std::vector<redis::Command> commands;
    commands.push_back(store::commandOn("ZCARD", key));
    commands.push_back(store::commandOn("ZRANGE", key, {"0", "0", "WITHSCORES"}));
    const store::Replies replies = co_await store::pipeline(&store->redis(), std::move(commands));
    if (replies[1].items.empty()) {
        co_return QString();
    }
    const qint64 count = replies[0].number();
    const Instant first = fromEpochMs(replies[1][1].number());
    co_return sentence(QString("it has %1, %2 at %3")
                           .arg(counted(count, "delayed run"), count == 1 ? "due" : "the first of them due",
                                moment(first, now)));
}

} // namespace solocron::client
