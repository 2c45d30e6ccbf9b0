#include "store/operations.h"

#include "base/text.h"
#include "schedule/duration.h"
#include "store/arguments.h"

namespace solocron::store {
namespace {

constexpr int longestPauseReason = 1000;

void appendRuns(std::vector<Run>& runs, const redis::Reply& reply, size_t first) {
    for (size_t i = first; i < reply.items.size(); ++i) {
        if (auto run = parseRun(reply[i].bytes)) {
            runs.push_back(std::move(*run));
        }
    }
}

/// The arguments of one call for every few hundred jobs, so that none holds Redis for long.
QList<QByteArrayList> batchesOf(const QStringList& jobs, const QByteArrayList& leading) {
    constexpr int batchSize = 500;
    QList<QByteArrayList> batches;
    for (qsizetype i = 0; i < jobs.size(); ++i) {
        if (i % batchSize == 0) {
            batches.append(leading);
        }
        batches.last().append(jobs[i].toUtf8());
    }
    return batches;
}

Refusal refusalToShorten(const QString& job, const Pause& standing) {
    return {Refusal::Kind::Other,
            QString("%1 is paused until %2, by %3%4; a shorter pause needs --force")
                .arg(job == allJobs ? "the namespace" : job,
                     standing.until
                         ? formatScheduled(std::chrono::ceil<std::chrono::seconds>(*standing.until))
                         : "it is resumed",
                     standing.by, standing.reason.isEmpty() ? QString() : " (" + standing.reason + ')')};
}

/// Starts the call again, a few times, while Redis is unreachable.
template <typename Result>
Task<Result> resending(std::function<Task<Result>()> call) {
    for (int attempt = 1;; ++attempt) {
        try {
            co_return co_await call();
        } catch (const redis::Error& error) {
            if (error.failure() != redis::Failure::Unreachable || attempt == 3) {
                throw;
            }
        }
    }
}

} // namespace

std::vector<Run> Operations::runsIn(const redis::Reply& reply, size_t first) {
    std::vector<Run> runs;
    appendRuns(runs, reply, first);
    return runs;
}

Task<Instant> Operations::readClock() {
    if (BootClock::now() >= clockKeptUntil_) {
        const std::function<Task<Instant>()> askTime = std::bind_front(&Store::time, &store_);
        clockReading_ = co_await resending(askTime);
        clockKeptUntil_ = BootClock::now() + clockLifetime_;
    }
    co_return clockReading_;
}

Task<redis::Reply> Operations::send(const char* script, QByteArrayList arguments) {
    const Instant madeAt = co_await readClock();
    if (idleSenders_.empty()) {
        idleSenders_.push_back({randomId().toUtf8()});
    }
    Sender sender = std::move(idleSenders_.back());
    idleSenders_.pop_back();
    const QByteArrayList request =
        QByteArrayList{sender.id, QByteArray::number(++sender.requests), argument(madeAt), by_.toUtf8()} +
        arguments;
    const std::function<Task<redis::Reply>()> call =
        std::bind_front(&Store::run, &store_, script, request, 0);
    redis::Reply reply;
    try {
        reply = co_await resending(call);
    } catch (const Refusal&) {
        idleSenders_.push_back(std::move(sender));
        throw;
    }
    idleSenders_.push_back(std::move(sender));
    co_return reply;
}

Task<std::vector<Run>> Operations::trigger(QString job, bool force) {
    const QByteArrayList arguments{job.toUtf8(), flag(force)};
    const redis::Reply reply = co_await send("operator/trigger", arguments);
    std::vector<Run> runs;
    appendRuns(runs, reply, 0);
    co_return runs;
}

Task<std::vector<Run>> Operations::backfill(QString job, std::vector<Instant> firings) {
    constexpr size_t batchSize = 300;
    std::vector<Run> runs;
    for (size_t done = 0; done < firings.size();) {
        const QString detail = QString("%1 %2 from %3 to %4")
                                   .arg(firings.size())
                                   .arg(firings.size() == 1 ? "firing" : "firings")
                                   .arg(formatScheduled(firings.front()), formatScheduled(firings.back()));
        QByteArrayList arguments{job.toUtf8(), argument(int(firings.size() - done)),
                                 done == 0 ? detail.toUtf8() : QByteArray()};
        for (size_t i = done; i < std::min(firings.size(), done + batchSize); ++i) {
            arguments.append(argument(firings[i]));
        }
        const redis::Reply reply = co_await send("operator/backfill", arguments);
        done += reply[0].number();
        appendRuns(runs, reply, 1);
    }
    co_return runs;
}

Task<Operations::Cancelled> Operations::cancel(QString job, QString runId) {
    Cancelled cancelled;
    for (bool more = true, first = true; more; first = false) {
        const QByteArrayList arguments{job.toUtf8(), runId.toUtf8(), flag(first)};
        const redis::Reply reply = co_await send("operator/cancel", arguments);
        more = reply[0].number() == 1;
        cancelled.dropped += int(reply[1].number());
        appendRuns(cancelled.running, reply, 2);
    }
    co_return cancelled;
}

Task<> Operations::pause(QStringList jobs, std::optional<Duration> length, QString reason, bool force) {
    if (reason.size() > longestPauseReason) {
        throw InputError(QString("a pause's reason is at most %1 characters").arg(longestPauseReason));
    }
    QStringList detail{length ? "for " + formatDuration(*length) : QString(), reason};
    detail.removeAll(QString());
    const QByteArrayList leading{argument(length), reason.toUtf8(), detail.join(": ").toUtf8(), flag(force)};
    const QList<QByteArrayList> batches = batchesOf(jobs, leading);
    for (const QByteArrayList& arguments : batches) {
        const redis::Reply reply = co_await send("operator/pause", arguments);
        if (const auto standing = parsePause(reply[1].bytes)) {
            throw refusalToShorten(reply[0].text(), *standing);
        }
    }
}

Task<std::vector<std::optional<Pause>>> Operations::resume(QStringList jobs) {
    std::vector<std::optional<Pause>> ended;
    const QList<QByteArrayList> batches = batchesOf(jobs, {});
    for (const QByteArrayList& arguments : batches) {
        const redis::Reply reply = co_await send("operator/resume", arguments);
        for (const redis::Reply& pause : reply.items) {
            ended.push_back(parsePause(pause.bytes));
        }
    }
    co_return ended;
}

Task<> Operations::setDrained(QString node, bool drained) {
    const QByteArrayList arguments{node.toUtf8(), flag(drained)};
    co_await send("operator/drain", arguments);
}

Task<> Operations::forget(QString job) {
    return sendUntilDone("operator/forget", std::move(job));
}

Task<> Operations::forgetNode(QString node) {
    return sendUntilDone("operator/forget_node", std::move(node));
}

Task<> Operations::sendUntilDone(const char* script, QString name) {
    const QByteArrayList arguments{name.toUtf8()};
    for (bool more = true; more;) {
        const redis::Reply reply = co_await send(script, arguments);
        more = reply[0].number() == 1;
    }
}

Task<std::vector<Run>> Operations::note(QString action, QString target, QString detail,
                                        std::optional<qint64> token, QString kind) {
    const QByteArray digits = token ? QByteArray::number(*token) : QByteArray();
    const QByteArrayList arguments{action.toUtf8(), target.toUtf8(), detail.toUtf8(), digits, kind.toUtf8()};
    std::vector<Run> runs;
    try {
        const redis::Reply reply = co_await send("operator/note", arguments);
        appendRuns(runs, reply, 0);
    } catch (const Refusal& refusal) {
        if (refusal.kind() != Refusal::Kind::Unknown) {
            throw;
        }
    }
    co_return runs;
}

} // namespace solocron::store
