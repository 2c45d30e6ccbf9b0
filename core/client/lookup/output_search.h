#pragma once

#include "job/run.h"

#include <QJsonObject>

#include <vector>

namespace solocron::client {

struct OutputQuery {
    /// Empty: every job.
    QStringList jobs;
    /// Plain text, on one line.
    QString text;
    bool ignoreCase = false;
    /// Only this run, of the one job.
    QString runId;
    /// Leaves out the runs that ended earlier.
    std::optional<Instant> since;
    int limit = 1000;
};

struct OutputMatch {
    /// A longer line is cut to this many characters around the match, with "…" for the rest.
    static constexpr qsizetype longestText = 1000;

    QString job;
    QString runId;
    /// Nothing where the output has outlasted the record.
    std::optional<Run> run;
    /// From 1. Nothing after the bytes that the job's `output` limit left out.
    std::optional<qint64> line;
    /// Without its line ending. Control characters remain.
    QString text;
};

struct OutputMatches {
    /// The newest run first, and each run's lines in order.
    std::vector<OutputMatch> matches;
    /// The limit left some out.
    bool hasMore = false;
    qint64 runsSearched = 0;
    /// How many of those printed more than was kept.
    qint64 runsWithGaps = 0;
};

QJsonObject outputMatchToJson(const OutputMatch& match);

} // namespace solocron::client
