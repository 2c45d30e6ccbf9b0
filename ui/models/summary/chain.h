#pragma once

#include <QStringList>

#include <vector>

namespace solocron::ui {

class JobIndex;
class JobsModel;

/// One job of a chain, as a row of a graph whose lines run downwards in lanes.
struct ChainLink {
    QString job;
    QStringList leaders;
    /// Where its dot is.
    int lane = 0;
    /// The lanes that bring its leaders, and those that go on past this row.
    std::vector<int> incoming;
    std::vector<int> passing;
    /// The lane that takes it to its followers; -1 if it has none.
    int outgoing = -1;
};

struct Chain {
    static constexpr int mostJobs = 1000;

    /// Each after its leaders. A job that is named but missing has a link too.
    std::vector<ChainLink> links;
    int lanes = 0;
    /// Only the nearest `mostJobs` are here.
    bool isCut = false;
};

/// All the jobs that `after` connects to this one. Jobs with the same followers share a lane, so a wide fan
/// is as narrow as a single line.
Chain chainOf(const QString& job, const JobsModel& jobs, const JobIndex& index);

} // namespace solocron::ui
