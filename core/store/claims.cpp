#include "store/claims.h"

#include "store/arguments.h"
#include "store/records.h"

namespace solocron::store {
namespace {

/// The request's id and number, and the free slots.
constexpr int leadingArguments = 3;

/// The node knows all but the token, so the record need not be parsed.
Grant directGrant(const Claim& claim, const redis::Reply& row, const QString& node) {
    const qint64 token = row[1].number();
    return {{.id = row[1].text(),
             .job = claim.job->name,
             .outcome = Outcome::Running,
             .scheduledAt = claim.firings.first,
             .node = node,
             .fencingToken = token},
            row[2].bytes};
}

Verdict queueVerdict(const redis::Reply& row) {
    Verdict verdict;
    if (row[1].number() != 0) {
        verdict.time = fromEpochMs(row[1].number());
    }
    for (size_t i = 2; i < row.items.size(); ++i) {
        if (auto run = parseRun(row[i].bytes)) {
            verdict.grants.push_back({std::move(*run), row[i].bytes});
        }
    }
    return verdict;
}

} // namespace

ClaimRequest::ClaimRequest(RequestSeries& series, int freeSlots, std::vector<Claim> claims)
    : script_("claim"), arguments_(series.next() << argument(freeSlots)), claims_(std::move(claims)) {
    arguments_.reserve(arguments_.size() + qsizetype(7 * claims_.size()));
    for (const auto& [job, cursor, firings, toRun, next] : claims_) {
        arguments_ << job->name.toUtf8() << job->digest.toUtf8() << argument(cursor)
                   << argument(firings.first) << argument(firings.last)
                   << QByteArray::number(toRun ? -1 : firings.count) << cursorArgument(next);
    }
}

ClaimRequest::ClaimRequest(RequestSeries& series, int freeSlots, const std::vector<JobPtr>& queues)
    : script_("take"), arguments_(series.next() << argument(freeSlots)) {
    for (const JobPtr& job : queues) {
        arguments_ << job->name.toUtf8() << job->digest.toUtf8();
    }
}

Task<std::vector<Verdict>> ClaimRequest::send(Session* session, int minReplicas) {
    const QByteArrayList arguments = std::exchange(arguments_, arguments_.first(leadingArguments));
    const redis::Reply reply = co_await session->run(script_, arguments, minReplicas);
    std::vector<Verdict> verdicts;
    verdicts.reserve(reply.items.size());
    for (const redis::Reply& row : reply.items) {
        verdicts.push_back(verdictOf(row, verdicts.size(), session->name()));
    }
    co_return verdicts;
}

Verdict ClaimRequest::verdictOf(const redis::Reply& row, size_t index, const QString& node) const {
    const QByteArray& word = row[0].bytes;
    if (word == "started") {
        Verdict verdict;
        verdict.grants.push_back(directGrant(claims_.at(index), row, node));
        return verdict;
    }
    if (word == "done" || word == "taken") {
        return queueVerdict(row);
    }
    if (word == "moved" || word == "split") {
        return {word == "moved" ? Verdict::Kind::Moved : Verdict::Kind::Split, parseCursor(row[1])};
    }
    return {.kind = word == "outdated" ? Verdict::Kind::Outdated : Verdict::Kind::Broken,
            .error = row[1].text()};
}

} // namespace solocron::store
