#pragma once

#include "job/run.h"
#include "store/reading/cluster_reading.h"

#include <array>
#include <map>

namespace solocron::node {

/// Prometheus uses `job` for the scrape target.
inline constexpr const char* jobLabel = "job_name";

/// The series that each of the node's jobs has, from 0. A job's text is kept until it changes: writing ten
/// thousand jobs' series anew at each scrape, as a registry does, would hold up claims.
class JobMetrics {
public:
    /// Other jobs lose their series, and are ignored from now on.
    void setJobs(const QStringList& names);

    void countOutcome(const QString& job, Outcome outcome, qint64 count);
    void observeEnd(const QString& job, Outcome outcome, Duration length);

    /// The jobs whose times in Redis are in doubt, and a few others in turn, since other nodes run them too.
    QStringList takeJobsToRead();
    void doubtTimes(const QString& job);
    void doubtAllTimes();
    void setTimes(const QString& job, const store::JobTimes& times);

    QByteArray text();

private:
    static constexpr std::array durationBounds{0.1, 1., 10., 60., 120., 300., 600., 1200., 1800., 3600.};
    enum Family : size_t { Outcomes, Durations, LastSuccess, Defined, Families };

    struct Series {
        std::array<qint64, static_cast<size_t>(Outcome::Unknown) + 1> outcomes{};
        /// How many runs took at most each bound; last, how many ended.
        std::array<qint64, durationBounds.size() + 1> durations{};
        Duration totalDuration{};
        bool showsDurations = false;
        store::JobTimes times;
        bool areTimesInDoubt = true;
        /// Nothing after a change.
        std::optional<std::array<QByteArray, Families>> text;
    };

    Series* changing(const QString& job);
    static std::array<QByteArray, Families> textOf(const QString& job, const Series& series);

    std::map<QString, Series> jobs_;
    QString lastReadInTurn_;
};

} // namespace solocron::node
