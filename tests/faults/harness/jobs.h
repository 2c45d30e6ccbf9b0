#pragma once

#include "base/time.h"

#include <QStringList>

#include <vector>

namespace solocron::faults {

enum class Action { Command, Request, Callback };

/// A job as the checker knows it, with no help from the product's reading of it.
struct JobSpec {
    QString name;
    /// It fires at the multiples of this. Zero: it is triggered, or runs after `leader`.
    Duration period{};
    Duration length{};
    Duration lease = 8s;
    Duration retryDelay = 150ms;
    /// Further lines of its table.
    QString keys;
    /// Jobs with one lock exclude each other.
    QString lock;
    /// Jobs with a limit above zero are of one group.
    int groupLimit = 0;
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
    /// Its `shards`, `run_on` and `overlap` change with each generation.
    bool changesParts = false;
    /// The fault `reload` changes its description.
    bool isReworded = false;
    /// Its triggers have a key and a time.
    bool isKeyed = false;
    Action action = Action::Command;

    bool isTriggered() const { return period == 0ms && leader.isEmpty(); }
};

/// One job for each policy, and then plain ones, of about a firing a second each, up to `count`. With
/// `forLastRelease`, only jobs that its nodes can load.
std::vector<JobSpec> catalogue(int count, bool withCallbacks, bool forLastRelease);

/// Which definitions a job file has. No schedule differs between editions.
struct Edition {
    /// Changes the description of a third of the jobs.
    int version = 0;
    /// Changes the jobs with `changesParts`. No two generations have the same definition.
    int generation = 0;
};

/// The commands and the requests, which go to that loopback port.
QString jobFile(const std::vector<JobSpec>& jobs, Edition edition, quint16 httpPort);

/// The callbacks, as solocron-host reads them.
QString callbackFile(const std::vector<JobSpec>& jobs);

} // namespace solocron::faults
