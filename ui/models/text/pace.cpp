#include "ui/models/text/pace.h"

#include "base/text.h"
#include "ui/models/text/words.h"

namespace solocron::ui {
namespace {

/// Less says too little about the whole.
constexpr double leastTellingShare = 0.02;

std::optional<double> shareOf(const std::optional<RunProgress>& progress) {
    if (!progress || !progress->done || progress->total.value_or(0) <= 0) {
        return {};
    }
    return std::clamp(double(*progress->done) / double(*progress->total), 0.0, 1.0);
}

} // namespace

Pace paceOf(const Run& run, const std::vector<Run>& successes, Instant now) {
    std::vector<Duration> lengths;
    lengths.reserve(successes.size());
    for (const Run& success : successes) {
        lengths.push_back(lengthOf(success, now).value_or(0ms));
    }
    std::ranges::sort(lengths);
    Pace pace{.share = shareOf(run.progress)};
    const Duration elapsed = lengthOf(run, now).value_or(0ms);
    std::optional<Duration> whole;
    if (pace.share >= leastTellingShare) {
        whole = Duration(qint64(double(elapsed.count()) / *pace.share));
    }
    if (!lengths.empty()) {
        pace.usual = lengths[lengths.size() / 2];
        // Early progress is mostly the cost of starting, so it is not held against the run.
        const Duration judged = pace.share >= 0.25 ? *whole : elapsed;
        pace.isSlower = judged > std::max(lengths.back(), *pace.usual * 3 / 2) + 1s;
        whole = whole.value_or(*pace.usual);
        if (!pace.share && elapsed < *pace.usual) {
            pace.share = double(elapsed.count()) / double(pace.usual->count());
        }
    }
    if (whole > elapsed) {
        pace.expectedEnd = startOf(run) + *whole;
    }
    return pace;
}

QString paceText(const Pace& pace, Instant now) {
    const QString end = pace.expectedEnd
                            ? QString("should end %1, at %2")
                                  .arg(relativeText(*pace.expectedEnd, now), timeText(*pace.expectedEnd, now))
                            : QString();
    const QString usual = !pace.usual     ? "no success to compare it with"
                          : pace.isSlower ? "slower than its usual " + lengthText(*pace.usual)
                                          : "usually takes " + lengthText(*pace.usual);
    return capitalised(dotted({end, usual}));
}

} // namespace solocron::ui
