#include "store/session/reports.h"

#include "store/arguments.h"
#include "store/session/run_figures.h"

namespace solocron::store {
namespace {

Instant startIn(const QByteArray& plainRecord) {
    constexpr QByteArrayView field = R"("started_at":)";
    const QByteArrayView rest = QByteArrayView(plainRecord).sliced(plainRecord.indexOf(field) + field.size());
    return fromEpochMs(rest.first(rest.indexOf(',')).toLongLong());
}

} // namespace

Task<std::vector<bool>> renew(NodeSession* session, std::vector<Renewal> renewals) {
    QByteArrayList arguments;
    for (const auto& [record, length, mayTakeBack] : renewals) {
        arguments << record << argument(length) << flag(mayTakeBack);
    }
    const redis::Reply reply = co_await session->run("node/renew", arguments);
    std::vector<bool> held(renewals.size());
    for (size_t i = 0; i < held.size(); ++i) {
        held[i] = reply[i].number() == 1;
    }
    co_return held;
}

void FinishRequest::addPlain(const Job& job, const QString& runId, const Ending& ending) {
    // A plain record ends with its outcome and the fields that only a running one has.
    const QByteArrayView kept =
        QByteArrayView(ending.record).first(ending.record.lastIndexOf(R"("outcome":)"));
    const QByteArray finishedAt = argument(ending.finishedAt);
    QByteArray record;
    record.reserve(kept.size() + 120);
    record.append(kept).append(figureFields(ending.cost, ending.progress));
    record.append(R"("outcome":"succeeded","finished_at":)").append(finishedAt);
    if (ending.exitCode) {
        record.append(R"(,"exit_code":)").append(argument(ending.exitCode));
    }
    record.append('}');
    const Duration length = std::max(0ms, ending.finishedAt - startIn(ending.record));
    plainRows_.push_back({job.name.toUtf8(), runId.toLatin1(), record, ending.wholeOutput,
                          finishedAt + ' ' + argument(length) + ' ' + argument(job.keepRuns)});
}

void FinishRequest::add(const Job& job, const QString& runId, const Ending& ending,
                        const OutputPieces& output) {
    if (ending.isPlain()) {
        addPlain(job, runId, ending);
        return;
    }
    constexpr int longestReason = 500;
    const QLatin1String outcome = nameOf(ending.outcome);
    QByteArray record = ending.record;
    record.insert(1, figureFields(ending.cost, ending.progress));
    arguments_ << record << QByteArray::fromRawData(outcome.data(), outcome.size())
               << argument(ending.finishedAt) << argument(ending.exitCode)
               << ending.reason.left(longestReason).toUtf8()
               << QByteArray::number(ending.printed + ending.wholeOutput.size());
    if (!ending.wholeOutput.isEmpty()) {
        appendArguments(arguments_, {{0, ending.wholeOutput}});
    } else if (ending.printed > 0) {
        appendArguments(arguments_, output);
    }
}

Task<std::vector<Reported>> FinishRequest::send(NodeSession* session) const {
    const bool isPlain = !plainRows_.empty();
    const char* const script = isPlain ? "node/succeed" : "node/finish";
    QByteArrayList arguments = arguments_;
    if (!isPlain) {
        arguments.prepend(QByteArray::number(session->forgottenUntil()));
    }
    for (size_t column = 0; column < std::tuple_size_v<PlainRow>; ++column) {
        for (const PlainRow& row : plainRows_) {
            arguments << row.at(column);
        }
    }
    const redis::Reply reply = co_await session->run(script, std::move(arguments));
    std::vector<Reported> outcomes;
    outcomes.reserve(reply.items.size());
    for (const redis::Reply& row : reply.items) {
        outcomes.push_back(row.number() < 0   ? Reported::NotPlain
                           : row.number() > 0 ? Reported::DoneWithQueuedRuns
                                              : Reported::Done);
    }
    co_return outcomes;
}

} // namespace solocron::store
