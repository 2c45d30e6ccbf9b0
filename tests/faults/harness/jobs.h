#pragma once

#include "base/time.h"

#include <QStringList>

#include <vector>

namespace solocron::faults {

/// A job as the checker knows it, with no help from the product's reading of it.
struct JobSpec {
    QString name;
    /// It fires at the multiples of this. Zero: it is triggered, or runs after `leader`.
    Duration period{};
    Duration length{};
    Duration lease = 8s;
    /// Further lines of its table.
    QString keys;
    /// Jobs with one lock exclude each other.
    QString lock;
    QString leader;
    int shards = 1;
    /// How many attempts fail. It has as many retries.
    int failures = 0;
    bool ignoresTerm = false;
    bool mayOverlap = false;
    bool onAllNodes = false;
    bool rerunsLost = false;
    bool sameNode = false;
    bool isPausedAtTimes = false;

    bool isTriggered() const { return period == 0ms && leader.isEmpty(); }
};

/// One job for each policy, and then plain ones, of about a firing a second each, up to `count`.
std::vector<JobSpec> catalogue(int count);

/// Between versions, the definitions of a third of the jobs differ, and no schedule does.
QString jobFile(const std::vector<JobSpec>& jobs, int version);

} // namespace solocron::faults
