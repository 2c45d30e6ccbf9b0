#include "bench/main/starts.h"

#include "base/error.h"

#include <QFile>

#include <array>
#include <span>

namespace solocron::bench {
namespace {

constexpr qint64 microsecondsInSecond = 1'000'000;

qint64 toThreeDigits(qint64 value) {
    qint64 step = 1;
    while (value / step >= 1000) {
        step *= 10;
    }
    return (value + step / 2) / step * step;
}

} // namespace

void forEachStart(const QString& file, const std::function<void(const StartRecord&)>& visit) {
    QFile input(file);
    if (!input.open(QIODevice::ReadOnly)) {
        throw Error("cannot read " + file + ": " + input.errorString());
    }
    std::array<StartRecord, 4096> batch;
    for (qint64 bytes = 0; (bytes = input.read(reinterpret_cast<char*>(batch.data()), sizeof batch)) > 0;) {
        std::ranges::for_each(std::span(batch).first(bytes / sizeof(StartRecord)), std::cref(visit));
    }
}

void Lateness::add(const StartRecord& start) {
    const qint64 late = start.startMicroseconds - start.dueSecond * microsecondsInSecond;
    ++countsByMicroseconds_[toThreeDigits(late)];
    ++count_;
    max_ = std::max(max_, late);
}

QJsonObject Lateness::toJson() const {
    return {{"p50", percentile(50)},
            {"p99", percentile(99)},
            {"max", count_ == 0 ? QJsonValue() : double(max_) / 1000}};
}

QJsonValue Lateness::percentile(int percent) const {
    qint64 seen = 0;
    for (const auto& [late, count] : countsByMicroseconds_) {
        seen += count;
        if (seen * 100 >= count_ * percent) {
            return double(std::min(late, max_)) / 1000;
        }
    }
    return {};
}

bool Firings::add(const StartRecord& start) {
    std::vector<bool>& started = bySecond_.try_emplace(start.dueSecond, jobs_).first->second;
    const bool isFirst = !started.at(start.job);
    started[start.job] = true;
    return isFirst;
}

std::vector<qint64> Firings::gaps(int job, Window window) const {
    std::vector<qint64> seconds;
    for (qint64 second = window.begin; second < window.end; ++second) {
        if (const auto found = bySecond_.find(second); found == bySecond_.end() || !found->second[job]) {
            seconds.push_back(second);
        }
    }
    return seconds;
}

Firings Tally::read(const QStringList& files, int jobs) {
    Firings firings(jobs);
    for (const QString& file : files) {
        const qint64 before = lateness.count();
        forEachStart(file, [&](const StartRecord& start) {
            ++starts;
            if (!firings.add(start)) {
                ++duplicates;
            } else if (window.contains(start.dueSecond) && double(start.startMicroseconds) < cutoff * 1e6) {
                ++dueThatRan;
            }
            if (window.contains(start.startMicroseconds / microsecondsInSecond)) {
                lateness.add(start);
            }
        });
        startsByNode += lateness.count() - before;
    }
    return firings;
}

QJsonObject Tally::toJson(int jobs) const {
    const auto seconds = double(window.length());
    // Rounded down, so that 100 means every one.
    const qint64 thousandthsOfPercent = 100'000 * dueThatRan / (jobs * window.length());
    return {{"started_per_s", rounded(double(lateness.count()) / seconds, 1)},
            {"due_ran_pct", double(thousandthsOfPercent) / 1000},
            {"duplicates", duplicates},
            {"late_ms", lateness.toJson()},
            {"starts_by_node", startsByNode}};
}

} // namespace solocron::bench
