#include "store/session/claims.h"

#include "store/arguments.h"
#include "store/records.h"

namespace solocron::store {
namespace {

/// The request's id and number, and the free slots.
constexpr int leadingArguments = 3;

/// The record is the one that lib/plain.lua stores. Redis would spend a twentieth of a run's time on sending
/// it.
Grant plainGrant(const Claim& claim, const QByteArray& id, const QString& node, const QByteArray& startedAt) {
    QByteArray record;
    record.reserve(256);
    record.append(R"({"id":")").append(id).append(R"(","token":")").append(id);
    const QByteArray job = claim.job->name.toUtf8();
    record.append(R"(","job":")").append(job).append(R"(","node":")").append(node.toUtf8());
    record.append(R"(","started_at":)").append(startedAt);
    record.append(R"(,"scheduled_at":)").append(argument(claim.cursor));
    record.append(R"(,"outcome":"running","lease":")").append(job);
    record.append(R"(","next_at":)").append(cursorArgument(claim.next)).append('}');
    return {{.id = QString::fromLatin1(id),
             .job = claim.job->name,
             .outcome = Outcome::Running,
             .scheduledAt = claim.cursor,
             .node = node,
             .fencingToken = id.toLongLong()},
            record,
            claim.next};
}

/// As claim.lua reads it.
QByteArray wordsOf(const Claim& claim) {
    const QByteArray move = argument(claim.cursor) + ' ' + cursorArgument(claim.next);
    if (claim.toRun) {
        return claim.job->isPlain ? move + ' ' + argument(claim.job->lease) : move;
    }
    const auto& [first, last, count] = claim.firings;
    return move + ' ' + argument(first) + ' ' + argument(last) + ' ' + QByteArray::number(count);
}

Verdict doneVerdict(const redis::Reply& row) {
    Verdict verdict;
    if (row[1].number() != 0) {
        verdict.time = fromEpochMs(row[1].number());
    }
    for (size_t i = 2; i < row.items.size(); ++i) {
        if (row[i].type == redis::Reply::Type::Integer) {
            verdict.delayedAt = fromEpochMs(row[i].integer);
        } else if (auto run = parseRun(row[i].bytes)) {
            verdict.grants.push_back({std::move(*run), row[i].bytes});
        }
    }
    return verdict;
}

Verdict verdictOf(const redis::Reply& row) {
    const QByteArray& word = row[0].bytes;
    if (word == "done") {
        return doneVerdict(row);
    }
    if (word == "moved" || word == "split") {
        return {word == "moved" ? Verdict::Kind::Moved : Verdict::Kind::Split, parseCursor(row[1])};
    }
    return {word == "outdated" ? Verdict::Kind::Outdated : Verdict::Kind::Broken};
}

} // namespace

ClaimRequest::ClaimRequest(RequestSeries& series, int freeSlots, std::vector<Claim> claims)
    : script_("node/claim"), arguments_(series.next() << argument(freeSlots)), claims_(std::move(claims)) {
    arguments_.reserve(arguments_.size() + qsizetype(3 * claims_.size()));
    for (const Claim& claim : claims_) {
        arguments_ << claim.job->name.toUtf8();
    }
    for (const Claim& claim : claims_) {
        arguments_ << claim.job->digest.toLatin1();
    }
    for (const Claim& claim : claims_) {
        arguments_ << wordsOf(claim);
    }
}

ClaimRequest::ClaimRequest(RequestSeries& series, int freeSlots, const std::vector<JobPtr>& queues)
    : script_("node/take"), arguments_(series.next() << argument(freeSlots)) {
    for (const JobPtr& job : queues) {
        arguments_ << job->name.toUtf8() << job->digest.toUtf8();
    }
}

Task<std::vector<Verdict>> ClaimRequest::send(NodeSession* session, int minReplicas) {
    const QByteArrayList arguments = std::exchange(arguments_, arguments_.first(leadingArguments));
    const redis::Reply reply = co_await session->run(script_, arguments, minReplicas);
    std::vector<Verdict> verdicts;
    verdicts.reserve(reply[0].items.size());
    const QByteArray startedAt = QByteArray::number(reply[1].number());
    for (const redis::Reply& row : reply[0].items) {
        if (row.type == redis::Reply::Type::String) {
            const Claim& claim = claims_.at(verdicts.size());
            verdicts.emplace_back().grants.push_back(
                plainGrant(claim, row.bytes, session->name(), startedAt));
        } else {
            verdicts.push_back(verdictOf(row));
        }
    }
    co_return verdicts;
}

} // namespace solocron::store
