#include "node/holding/reporter.h"

namespace solocron::node {
namespace {

/// When many firings are due together, recording the first successes would delay the last claims. Those that
/// wait also share a script.
constexpr qsizetype burstSize = 20;
constexpr Duration burstLength = 30ms;

constexpr size_t mostEndsAtOnce = 512;

} // namespace

// After a wipe, the jobs must be back before their runs can be recorded.
Reporter::Reporter(Link& link, Runs& runs, OutputSender& output)
    : link_(link), runs_(runs), output_(output), locks_(link), series_(link.session, "finish"),
      duty_(
          link, [this] { return link_.phase.isJoined() && !link_.phase.isRestoring(); },
          [this] { return reportEnds(); }) {}

void Reporter::ended(const HeldPtr& held, run::Result result) {
    const Instant finishedAt =
        std::max(link_.session.clock().at(result.finishedAt), held->run.startedAt.value_or(Instant()));
    held->entry->runEnded(finishedAt);
    Ended ended{held,
                {.record = held->record,
                 .outcome = result.outcome,
                 .reason = std::move(result.reason),
                 .exitCode = result.exitCode,
                 .finishedAt = finishedAt,
                 .plainUntil = held->plainUntil,
                 .cost = result.cost,
                 .progress = std::move(result.progress)}};
    output_.ended(*held, std::move(result.output), ended.ending);
    if (held->lock) {
        // The lock goes first, so that whoever gets the lease next finds it free.
        locks_.release(held, [this, ended = std::move(ended)] { enqueue(ended); });
    } else {
        enqueue(std::move(ended));
    }
}

void Reporter::enqueue(Ended ended) {
    const store::Ending& ending = ended.ending;
    const bool canWait = runs_.all().size() > burstSize && ending.isPlain() &&
                         ending.finishedAt + 2 * burstLength < *ending.plainUntil;
    ended.reportBy = BootClock::now() + (canWait ? burstLength : 0ms);
    duty_.runAt(ended_.emplace_back(std::move(ended)).reportBy);
}

BootTime Reporter::nextReportAt() const {
    if (unanswered_ || ended_.size() >= mostEndsAtOnce) {
        return {};
    }
    return std::ranges::min_element(ended_, {}, &Ended::reportBy)->reportBy;
}

size_t Reporter::arrangeBatch() {
    const auto isLikeFirst = [isPlain = ended_.front().ending.isPlain()](const Ended& other) {
        return other.ending.isPlain() == isPlain;
    };
    const auto candidates = ended_.begin() + std::ptrdiff_t(std::min(ended_.size(), mostEndsAtOnce));
    return size_t(std::partition(ended_.begin(), candidates, isLikeFirst) - ended_.begin());
}

/// A request that went unanswered may have been too large, so it is sent again without pieces of output, and
/// shorter if the link is slow.
store::FinishRequest Reporter::nextRequest() {
    qint64 roomForOutput = unanswered_ ? 0 : std::min<qint64>(link_.session.bulkBytes(), 64 << 10);
    if (!unanswered_) {
        unanswered_ = {series_.next(), arrangeBatch()};
    }
    for (size_t i = 0; i < unanswered_->length; ++i) {
        ended_[i].output.clear();
    }
    store::FinishRequest request(unanswered_->numbering);
    size_t length = 0;
    for (qsizetype room = link_.session.batchBytes(); length < unanswered_->length && room > 0; ++length) {
        auto& [held, ending, output, reportBy] = ended_[length];
        if (ending.printed > 0) {
            output = output_.shortRest(held->run.id, roomForOutput);
        }
        for (const store::OutputPiece& piece : output) {
            roomForOutput -= piece.bytes.size();
        }
        request.add(*held->job, held->run.id, ending, output);
        room -= ending.record.size() + ending.reason.size() + ending.wholeOutput.size();
    }
    unanswered_->length = length;
    return request;
}

Task<> Reporter::reportEnds() {
    while (!ended_.empty() && link_.phase.isJoined() && nextReportAt() <= BootClock::now()) {
        const store::FinishRequest request = nextRequest();
        const std::vector<store::Reported> outcomes = co_await request.send(&link_.session);
        unanswered_.reset();
        for (const store::Reported reported : outcomes) {
            acknowledge(reported);
        }
    }
    if (!ended_.empty()) {
        duty_.runAt(nextReportAt());
    }
}

void Reporter::acknowledge(store::Reported reported) {
    Ended ended = std::move(ended_.front());
    ended_.pop_front();
    if (reported == store::Reported::NotPlain) {
        ended.ending.plainUntil.reset();
        ended.reportBy = {};
        ended_.push_back(std::move(ended));
        return;
    }
    if (ended.ending.printed > 0) {
        output_.recorded(ended.held->run.id, ended.output);
    }
    runs_.forget(*ended.held);
    ended.held->entry->runRecorded();
    if (reported == store::Reported::DoneWithQueuedRuns) {
        onQueued(ended.held->run.job);
    }
}

} // namespace solocron::node
