#include "node/telemetry/job_metrics.h"

namespace solocron::node {
namespace {

constexpr size_t jobsReadInTurn = 100;
/// A histogram is thirteen series, so a node with more jobs than this starts each at the job's first run.
constexpr size_t mostEmptyHistograms = 1000;

constexpr std::array finalOutcomes{Outcome::Succeeded, Outcome::Failed, Outcome::TimedOut,
                                   Outcome::Cancelled, Outcome::Lost,   Outcome::Skipped,
                                   Outcome::Missed};

struct FamilyHeading {
    const char* name;
    const char* type;
    const char* help;
};

constexpr std::array<FamilyHeading, 4> jobFamilies{
    {{"solocron_runs_total", "counter", "Runs that ended here, and firings recorded here as not run."},
     {"solocron_run_duration_seconds", "histogram", "How long runs took."},
     {"solocron_last_success_timestamp_seconds", "gauge",
      "When every part of a firing last succeeded, on any node; 0 for never."},
     {"solocron_job_defined_timestamp_seconds", "gauge", "When the job first appeared in the namespace."}}};

QByteArray secondsText(Duration length) {
    return QByteArray::number(std::chrono::duration<double>(length).count(), 'g', 15);
}

} // namespace

void JobMetrics::setJobs(const QStringList& names) {
    std::map<QString, Series> former = std::exchange(jobs_, {});
    for (const QString& name : names) {
        if (auto kept = former.extract(name)) {
            jobs_.insert(std::move(kept));
        } else {
            jobs_.try_emplace(name);
        }
    }
}

JobMetrics::Series* JobMetrics::changing(const QString& job) {
    const auto found = jobs_.find(job);
    if (found == jobs_.end()) {
        return nullptr;
    }
    found->second.text.reset();
    return &found->second;
}

void JobMetrics::countOutcome(const QString& job, Outcome outcome, qint64 count) {
    if (Series* series = changing(job)) {
        series->outcomes.at(static_cast<size_t>(outcome)) += count;
    }
}

void JobMetrics::observeEnd(const QString& job, Outcome outcome, Duration length) {
    Series* series = changing(job);
    if (series == nullptr) {
        return;
    }
    ++series->outcomes.at(static_cast<size_t>(outcome));
    const auto* bound =
        std::ranges::lower_bound(durationBounds, std::chrono::duration<double>(length).count());
    std::for_each(series->durations.begin() + (bound - durationBounds.begin()), series->durations.end(),
                  [](qint64& count) { ++count; });
    series->totalDuration += length;
    series->areTimesInDoubt = true;
}

QStringList JobMetrics::takeJobsToRead() {
    auto next = jobs_.upper_bound(lastReadInTurn_);
    for (size_t count = 0; count < std::min(jobsReadInTurn, jobs_.size()); ++count, ++next) {
        next = next == jobs_.end() ? jobs_.begin() : next;
        next->second.areTimesInDoubt = true;
        lastReadInTurn_ = next->first;
    }
    QStringList names;
    for (auto& [name, series] : jobs_) {
        if (std::exchange(series.areTimesInDoubt, false)) {
            names += name;
        }
    }
    return names;
}

void JobMetrics::doubtTimes(const QString& job) {
    if (const auto found = jobs_.find(job); found != jobs_.end()) {
        found->second.areTimesInDoubt = true;
    }
}

void JobMetrics::doubtAllTimes() {
    for (auto& [name, series] : jobs_) {
        series.areTimesInDoubt = true;
    }
}

void JobMetrics::setTimes(const QString& job, const store::JobTimes& times) {
    if (!times.definedAt) {
        doubtTimes(job); // It has yet to be stored.
    } else if (Series* series = changing(job)) {
        // A success that Redis has forgotten still happened.
        series->times = {times.definedAt, std::max(series->times.succeededAt, times.succeededAt)};
    }
}

std::array<QByteArray, JobMetrics::Families> JobMetrics::textOf(const QString& job, const Series& series) {
    const QByteArray name = job.toUtf8().replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    const QByteArray labels = QByteArray("{") + jobLabel + "=\"" + name + '"';
    std::array<QByteArray, Families> text;
    const auto add = [&](Family family, const char* suffix, const QByteArray& label,
                         const QByteArray& value) {
        text.at(family).append(jobFamilies.at(family).name).append(suffix).append(labels).append(label);
        text.at(family).append("} ").append(value).append('\n');
    };
    for (const Outcome outcome : finalOutcomes) {
        add(Outcomes, "", QByteArray(",outcome=\"") + nameOf(outcome).data() + '"',
            QByteArray::number(series.outcomes.at(static_cast<size_t>(outcome))));
    }
    if (series.showsDurations) {
        add(Durations, "_count", {}, QByteArray::number(series.durations.back()));
        add(Durations, "_sum", {}, secondsText(series.totalDuration));
        for (size_t index = 0; index < series.durations.size(); ++index) {
            const QByteArray bound = index < durationBounds.size()
                                         ? QByteArray::number(durationBounds.at(index))
                                         : QByteArray("+Inf");
            add(Durations, "_bucket", ",le=\"" + bound + '"', QByteArray::number(series.durations.at(index)));
        }
    }
    if (series.times.definedAt) {
        add(LastSuccess, "", {},
            secondsText(series.times.succeededAt.value_or(Instant()).time_since_epoch()));
        add(Defined, "", {}, secondsText(series.times.definedAt->time_since_epoch()));
    }
    return text;
}

QByteArray JobMetrics::text() {
    qsizetype size = 0;
    for (auto& [name, series] : jobs_) {
        if (!series.text) {
            series.showsDurations |= series.durations.back() > 0 || jobs_.size() <= mostEmptyHistograms;
            series.text = textOf(name, series);
        }
        std::ranges::for_each(*series.text, [&size](const QByteArray& lines) { size += lines.size(); });
    }
    QByteArray all;
    all.reserve(size + 1024);
    for (size_t family = 0; family < Families; ++family) {
        const auto& [name, type, help] = jobFamilies.at(family);
        all += QString("# HELP %1 %2\n# TYPE %1 %3\n").arg(name, help, type).toUtf8();
        for (const auto& [job, series] : jobs_) {
            all += series.text->at(family);
        }
    }
    return all;
}

} // namespace solocron::node
