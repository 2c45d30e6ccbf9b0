#include "store/session/examining.h"

#include "store/arguments.h"

namespace solocron::store {

Task<Suspects> examine(NodeSession* session, ExamineRequest request) {
    constexpr qsizetype longestReason = 1000;
    QByteArrayList arguments{argument(request.wanted), argument(int(request.longRunning.size()))};
    for (const QString& job : std::as_const(request.longRunning)) {
        arguments << job.toUtf8();
    }
    arguments << argument(request.givenAt);
    for (const HealthVerdict& verdict : request.verdicts) {
        arguments << verdict.job.toUtf8() << nameOf(verdict.health).data()
                  << verdict.reason.left(longestReason).toUtf8() << verdict.overdueReason.toUtf8()
                  << flag(verdict.mayPass) << argument(verdict.lastsUntil);
    }
    const redis::Reply reply = co_await session->runBulk("node/examine", arguments);
    Suspects suspects{.givenAt = fromEpochMs(reply[0].number()), .areMoreDue = reply[2].number() == 1};
    for (const redis::Reply& name : reply[1].items) {
        suspects.jobs += name.text();
    }
    co_return suspects;
}

} // namespace solocron::store
