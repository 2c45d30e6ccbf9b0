#pragma once

#include "bench/main/start_record.h"
#include "bench/main/timing.h"

#include <QJsonArray>
#include <QJsonObject>

#include <map>

namespace solocron::bench {

/// Streams the whole records of a node's file. Throws if there is no such file.
void forEachStart(const QString& file, const std::function<void(const StartRecord&)>& visit);

/// Percentiles to three significant digits, in constant memory.
class Lateness {
public:
    void add(const StartRecord& start);
    qint64 count() const { return count_; }
    /// `p50`, `p99` and `max` in milliseconds; null with no starts.
    QJsonObject toJson() const;

private:
    QJsonValue percentile(int percent) const;

    std::map<qint64, qint64> countsByMicroseconds_;
    qint64 count_ = 0;
    qint64 max_ = std::numeric_limits<qint64>::min();
};

/// Which firings of one group of jobs have started, at a bit each.
class Firings {
public:
    explicit Firings(int jobs) : jobs_(jobs) {}

    int jobs() const { return jobs_; }
    /// False if it had started before.
    bool add(const StartRecord& start);
    /// The seconds at which the job was due and did not start.
    std::vector<qint64> gaps(int job, Window window) const;

private:
    int jobs_;
    std::map<qint64, std::vector<bool>> bySecond_;
};

/// What the callbacks' own records say of a window.
struct Tally {
    /// A firing of the window counts as run if it started before `cutoff`.
    Window window;
    double cutoff = 0;

    /// Of the starts within the window, whenever they were due.
    Lateness lateness;
    QJsonArray startsByNode;
    qint64 dueThatRan = 0;
    /// These two cover all records, within the window or not.
    qint64 starts = 0;
    qint64 duplicates = 0;

    /// Adds the files of one group in one namespace.
    Firings read(const QStringList& files, int jobs);
    /// The fields that the drivers of other schedulers print too, for so many jobs due every second.
    QJsonObject toJson(int jobs) const;
};

} // namespace solocron::bench
