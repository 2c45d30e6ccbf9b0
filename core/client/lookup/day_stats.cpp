#include "client/lookup/day_stats.h"

#include "client/console.h"
#include "client/context.h"
#include "client/json.h"

#include <map>

// resources/lua/lib/tallies.lua writes what is read here.
namespace solocron::client {
namespace {

/// In the order of DayStats::outcomes.
constexpr std::string_view counterLetters = "sftclkm";

struct DayTally {
    std::array<qint64, DayStats::outcomes.size()> counts{};
    /// Rounded duration → how many runs took it.
    std::map<qint64, qint64> durations;
    qint64 longest = 0;
};

/// By days since 1970. A day has several lines if Redis's clock was set back.
using DayTallies = std::map<qint64, DayTally>;

/// Odd data must not overflow a sum.
qint64 tallyNumber(const QByteArray& digits) {
    return std::clamp<qint64>(digits.toLongLong(), -(1LL << 40), 1LL << 40);
}

/// A counter is as "s1024=3", "k=7" or, for another day, "l@20814=-1".
void addTallyCounter(const QByteArray& counter, qint64 day, DayTallies& tallies) {
    const qsizetype equals = counter.indexOf('=');
    const size_t outcome = equals > 0 ? counterLetters.find(counter[0]) : std::string_view::npos;
    if (outcome == std::string_view::npos) {
        return;
    }
    const QByteArray detail = counter.sliced(1, equals - 1);
    const qint64 count = tallyNumber(counter.sliced(equals + 1));
    const bool isOtherDay = detail.startsWith('@');
    DayTally& tally = tallies[isOtherDay ? tallyNumber(detail.sliced(1)) : day];
    tally.counts.at(outcome) += count;
    if (!isOtherDay && !detail.isEmpty() && count > 0) {
        tally.durations[tallyNumber(detail)] += count;
    }
}

void addTallyLine(const QByteArray& line, DayTallies& tallies) {
    const QByteArrayList words = line.split(' ');
    if (words.size() < 3) {
        return;
    }
    const qint64 day = tallyNumber(words[0]);
    tallies[day].longest = std::max(tallies[day].longest, tallyNumber(words[1]));
    for (const QByteArray& counter : words.sliced(2)) {
        addTallyCounter(counter, day, tallies);
    }
}

/// The shortest duration that this share of the runs did not exceed.
Duration percentileOf(const DayTally& tally, qint64 percent) {
    qint64 total = 0;
    for (const auto& [duration, count] : tally.durations) {
        total += count;
    }
    const qint64 rank = (total * percent + 99) / 100;
    qint64 seen = 0;
    for (const auto& [duration, count] : tally.durations) {
        seen += count;
        if (seen >= rank && rank < total) {
            return Duration(std::min(duration, tally.longest));
        }
    }
    return Duration(tally.longest);
}

DayStats statsOf(const QString& job, qint64 day, const DayTally& tally) {
    DayStats stats{.job = job, .day = Instant(std::chrono::days(day))};
    // A lost run that release 0.1 recorded is taken back without having been counted.
    std::ranges::transform(tally.counts, stats.counts.begin(),
                           [](qint64 count) { return std::max(count, 0LL); });
    if (!tally.durations.empty()) {
        stats.median = percentileOf(tally, 50);
        stats.p95 = percentileOf(tally, 95);
        stats.longest = Duration(tally.longest);
    }
    return stats;
}

DayTallies talliesIn(const redis::Reply& latest, const redis::Reply& archived) {
    DayTallies tallies;
    for (const redis::Reply& line : archived.items) {
        addTallyLine(line.bytes, tallies);
    }
    // The list is read second, so the latest line may have moved there meanwhile.
    const QByteArray day = latest.bytes.left(latest.bytes.indexOf(' ') + 1);
    if (archived.items.empty() || !archived.items.back().bytes.startsWith(day)) {
        addTallyLine(latest.bytes, tallies);
    }
    return tallies;
}

Task<std::vector<DayStats>> statsOfJobs(Context* context, QStringList jobs, qint64 firstDay, qint64 lastDay) {
    std::vector<redis::Command> commands;
    for (const QString& job : jobs) {
        commands.push_back(store::commandOn("HGET", context->store.keys().tallies(), {job.toUtf8()}));
        commands.push_back(store::commandOn("LRANGE", context->store.keys().days(job), {"0", "-1"}));
    }
    const store::Replies replies = co_await store::pipeline(&context->store.redis(), std::move(commands));
    std::vector<DayStats> found;
    for (qsizetype index = 0; index < jobs.size(); ++index) {
        for (const auto& [day, tally] : talliesIn(replies[2 * index], replies[2 * index + 1])) {
            if (day >= firstDay && day <= lastDay && std::ranges::max(tally.counts) > 0) {
                found.push_back(statsOf(jobs[index], day, tally));
            }
        }
    }
    co_return found;
}

} // namespace

QJsonObject dayStatsToJson(const DayStats& stats) {
    const auto ms = [](std::optional<Duration> length) {
        return length ? QJsonValue(static_cast<qint64>(length->count())) : QJsonValue();
    };
    QJsonObject object{{"job", stats.job},
                       {"day", stats.date()},
                       {"median_ms", ms(stats.median)},
                       {"p95_ms", ms(stats.p95)},
                       {"longest_ms", ms(stats.longest)}};
    for (size_t index = 0; index < stats.counts.size(); ++index) {
        object.insert(nameOf(DayStats::outcomes.at(index)), stats.counts.at(index));
    }
    return object;
}

Task<std::vector<DayStats>> Console::stats(QStringList jobs, int days) {
    constexpr qsizetype page = 200;
    const QStringList names = co_await context_->jobsOrAll(jobs);
    const Instant time = co_await now();
    const qint64 today = std::chrono::floor<std::chrono::days>(time).time_since_epoch().count();
    std::vector<DayStats> all;
    for (qsizetype first = 0; first < names.size(); first += page) {
        const QStringList some = names.mid(first, page);
        // A day may begin while they are read.
        std::vector<DayStats> found = co_await statsOfJobs(context_.get(), some, today - days + 1, today + 1);
        std::ranges::move(found, std::back_inserter(all));
    }
    std::ranges::stable_sort(all, std::greater(), &DayStats::day);
    co_return all;
}

} // namespace solocron::client
