#include "store/session/claims.h"

#include "store/arguments.h"
#include "store/records.h"

namespace solocron::store {
namespace {

/// The request's id and number, and the free slots.
constexpr int leadingArguments = 3;

/// The node knows all of it but the id, with which it begins, so the record need not be parsed.
Grant plainGrant(const Claim& claim, const QByteArray& record, const QString& node) {
    constexpr qsizetype idStart = std::string_view(R"({"id":")").size();
    const QByteArrayView id = QByteArrayView(record).sliced(idStart, record.indexOf('"', idStart) - idStart);
    return {{.id = QString::fromLatin1(id),
             .job = claim.job->name,
             .outcome = Outcome::Running,
             .scheduledAt = claim.cursor,
             .node = node,
             .fencingToken = id.toLongLong()},
            record,
            claim.next};
}

/// What claim.lua is to do at the cursor.
QByteArray intentOf(const Claim& claim) {
    if (claim.toRun) {
        return claim.job->isPlain ? argument(claim.job->lease) : QByteArray();
    }
    const auto& [first, last, count] = claim.firings;
    return argument(first) + ' ' + argument(last) + ' ' + QByteArray::number(count);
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

} // namespace

ClaimRequest::ClaimRequest(RequestSeries& series, int freeSlots, std::vector<Claim> claims)
    : script_("node/claim"), arguments_(series.next() << argument(freeSlots)), claims_(std::move(claims)) {
    arguments_.reserve(arguments_.size() + qsizetype(5 * claims_.size()));
    for (const Claim& claim : claims_) {
        arguments_ << claim.job->name.toUtf8() << claim.job->digest.toLatin1() << argument(claim.cursor)
                   << cursorArgument(claim.next) << intentOf(claim);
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
    verdicts.reserve(reply.items.size());
    for (const redis::Reply& row : reply.items) {
        verdicts.push_back(verdictOf(row, verdicts.size(), session->name()));
    }
    co_return verdicts;
}

Verdict ClaimRequest::verdictOf(const redis::Reply& row, size_t index, const QString& node) const {
    const QByteArray& word = row[0].bytes;
    if (row.type == redis::Reply::Type::String) {
        Verdict verdict;
        verdict.grants.push_back(plainGrant(claims_.at(index), row.bytes, node));
        return verdict;
    }
    if (word == "done") {
        return doneVerdict(row);
    }
    if (word == "moved" || word == "split") {
        return {word == "moved" ? Verdict::Kind::Moved : Verdict::Kind::Split, parseCursor(row[1])};
    }
    return {word == "outdated" ? Verdict::Kind::Outdated : Verdict::Kind::Broken};
}

} // namespace solocron::store
