#include "run/cost/sampler.h"

#include "base/shortage.h"

#include <algorithm>
#include <ctime>

namespace solocron::run {
namespace {

constexpr Duration shortestSampleGap = 50ms;
constexpr Duration sampleGapWithLimit = 100ms;
constexpr Duration longestSampleGap = 1s;
/// Sampling rests this many times as long as it has worked, so that it takes at most a 20th of a core.
constexpr int restPerWork = 19;
constexpr Duration longestRest = 3s;

BootClock::duration threadCpuTime() {
    timespec used{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

} // namespace

/// One look at all the commands that are due.
struct Sampler::Round {
    struct Row {
        quint64 ticket = 0;
        pid_t session = 0;
        std::optional<qint64> memoryLimit;
        qint64 peakSoFar = 0;
        TreeSample sample;
        std::vector<pid_t> sessions;
    };

    std::vector<Row> rows;
    BootClock::duration work{};

    void perform(ProcessTrees& finder) {
        const BootClock::duration before = threadCpuTime();
        try {
            sampleRows(finder);
        } catch (const std::bad_alloc&) {
            rows.clear();
        }
        work = threadCpuTime() - before;
    }

    void sampleRows(ProcessTrees& finder) {
        std::vector<pid_t> roots;
        std::ranges::transform(rows, std::back_inserter(roots), &Row::session);
        std::vector<ProcessTree> trees = finder.find(roots);
        for (size_t index = 0; index < rows.size(); ++index) {
            Row& row = rows[index];
            row.sample = sampleTree(trees[index].processes, row.memoryLimit, row.peakSoFar);
            row.sessions = std::move(trees[index].sessions);
        }
    }
};

Sampler::Sampler() {
    timer_.setSingleShot(true);
    timer_.setTimerType(Qt::PreciseTimer);
    timer_.callOnTimeout([this] { beginRound(); });
}

quint64 Sampler::add(Subject subject) {
    const BootTime now = BootClock::now();
    watched_.emplace(++lastTicket_, Watched{std::move(subject), now, now + shortestSampleGap});
    if (!isSampling_ && (!timer_.isActive() || timer_.remainingTimeAsDuration() > shortestSampleGap)) {
        planRound();
    }
    return lastTicket_;
}

void Sampler::planRound() {
    BootTime next = BootTime::max();
    for (const auto& [ticket, watched] : watched_) {
        next = std::min(next, watched.dueAt);
    }
    if (next != BootTime::max()) {
        timer_.start(
            std::max(0ms, std::chrono::ceil<Duration>(std::max(next, restsUntil_) - BootClock::now())));
    }
}

void Sampler::beginRound() {
    const BootTime now = BootClock::now();
    const auto round = std::make_shared<Round>();
    for (auto& [ticket, watched] : watched_) {
        const Subject& subject = watched.subject;
        const Duration gap =
            std::clamp(std::chrono::floor<Duration>(now - watched.since) / 2, shortestSampleGap,
                       subject.memoryLimit ? sampleGapWithLimit : longestSampleGap);
        // One that is nearly due joins in, so that long runs come to share their rounds.
        if (watched.dueAt <= now + (gap - shortestSampleGap) / 2) {
            watched.dueAt = now + gap;
            round->rows.push_back({ticket, subject.session, subject.memoryLimit, watched.peakMemory});
        }
    }
    if (round->rows.empty()) {
        planRound();
        return;
    }
    try {
        errands_.run([round, trees = trees_] { round->perform(*trees); },
                     [this, round](const Errands::ThreadHold&) { endRound(*round); });
        isSampling_ = true;
    } catch (const Shortage&) {
        planRound();
    }
}

void Sampler::endRound(const Round& round) {
    isSampling_ = false;
    restsUntil_ = BootClock::now() + std::clamp<BootClock::duration>(round.work * restPerWork,
                                                                     shortestSampleGap / 2, longestRest);
    for (const Round::Row& row : round.rows) {
        if (const auto found = watched_.find(row.ticket); found != watched_.end()) {
            Watched& watched = found->second;
            watched.peakMemory = std::max(watched.peakMemory, row.sample.peakMemory);
            watched.subject.sampled(row.sample, row.sessions);
        }
    }
    planRound();
}

} // namespace solocron::run
