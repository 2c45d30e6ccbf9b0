#include "store/session/presence.h"

#include "store/arguments.h"
#include "store/session/policy.h"

namespace solocron::store {
namespace {

std::vector<TimedJob> timedJobs(const redis::Reply& scores) {
    std::vector<TimedJob> jobs;
    for (size_t i = 0; i + 1 < scores.items.size(); i += 2) {
        jobs.push_back({scores[i].text(), fromEpochMs(scores[i + 1].number())});
    }
    return jobs;
}

QHash<QString, QString> textPairs(const redis::Reply& flat) {
    QHash<QString, QString> pairs;
    for (size_t i = 0; i + 1 < flat.items.size(); i += 2) {
        pairs.insert(flat[i].text(), flat[i + 1].text());
    }
    return pairs;
}

} // namespace

Task<Beat> beat(NodeSession* session, BeatRequest request) {
    const QByteArrayList arguments{toJson(request.node),           QByteArray::number(request.historyLimit),
                                   argument(request.overdue.from), argument(request.overdue.skip),
                                   argument(request.skipWaiting),  request.lastRedefined,
                                   flag(request.looksForDenial)};
    const redis::Reply reply = co_await session->run("node/beat", arguments);
    Beat result;
    for (size_t i = 0; i < reply[0].items.size(); i += 2) {
        if (auto node = parseNode(reply[0][i].text(), reply[0][i + 1].bytes)) {
            result.nodes.push_back(std::move(*node));
        }
    }
    for (const redis::Reply& name : reply[1].items) {
        result.drained.append(name.text());
    }
    result.cancels = textPairs(reply[2]);
    result.pausesVersion = reply[3].bytes;
    result.isRecovering = reply[4].number() == 1;
    result.overdue = timedJobs(reply[5]);
    result.overdueUntil = fromEpochMs(reply[6].number());
    result.waiting = timedJobs(reply[7]);
    result.hasAlerts = reply[8].number() > 0;
    result.rosterVersion = reply[9].bytes;
    result.redefined = textPairs(reply[10]);
    result.lastRedefined = reply[11].bytes;
    result.hasQueuedRuns = reply[12].number() == 1;
    result.cancelsVersion = reply[13].bytes;
    if (!reply[14].items.empty()) {
        result.denial = QString("the Redis user has no permission for %1 in a script: %2")
                            .arg(reply[14][0].text(), withSourcePlaces("node/beat", reply[14][1].text()));
    }
    result.at = fromEpochMs(reply[15].number());
    result.isTidyingDue = reply[16].number() == 1;
    result.isExaminingDue = reply[17].number() == 1;
    result.delayedVersion = reply[18][0].bytes;
    result.delayed = timedJobs(reply[18][1]);
    co_return result;
}

Task<bool> tidy(NodeSession* session) {
    const QByteArrayList none;
    const redis::Reply reply = co_await session->runBulk("node/tidy", none);
    co_return reply[0].number() == 1;
}

Task<std::vector<OfferReply>> offer(NodeSession* session, std::vector<Offer> offers) {
    const Instant now = session->clock().now();
    QByteArrayList arguments;
    for (const auto& [job, labelsMatch, rank, cursor] : offers) {
        arguments << job->name.toUtf8() << job->digest.toUtf8() << job->scheduleDigest.toUtf8()
                  << QByteArray::number(job->hiddenDigest, 16) << job->publicJson << policyJson(*job)
                  << flag(labelsMatch) << cursorArgument(job->schedule.first(now)) << rank
                  << (cursor ? cursorArgument(*cursor) : QByteArray());
    }
    const redis::Reply reply = co_await session->runBulk("node/offer", arguments);
    std::vector<OfferReply> replies;
    replies.reserve(reply.items.size());
    for (const redis::Reply& row : reply.items) {
        replies.push_back({row[0].bytes == "in_force", row[1].bytes, parseCursor(row[2])});
    }
    co_return replies;
}

Task<> restore(NodeSession* session, std::vector<Memory> memories) {
    constexpr size_t batchSize = 200;
    size_t done = 0;
    do {
        QByteArrayList arguments;
        qsizetype room = session->batchBytes();
        for (const size_t end = std::min(memories.size(), done + batchSize); done < end && room > 0; ++done) {
            room -= memories[done].job.size() + memories[done].value.size();
            arguments << memories[done].kind << memories[done].job << memories[done].value;
        }
        co_await session->run("node/restore", arguments);
    } while (done < memories.size());
}

Task<> confirmEpoch(NodeSession* session) {
    return restore(session, {});
}

} // namespace solocron::store
