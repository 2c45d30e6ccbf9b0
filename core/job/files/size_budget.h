#pragma once

#include "job/job.h"

#include <toml++/toml.h>

namespace solocron {

/// The limits on all of a node's job files together. A small file can define a great deal, since [defaults]
/// goes into every job's digest and, unless it is secret, into Redis once for each job.
/// Both functions throw InputError, naming the file and the limit.
class SizeBudget {
public:
    /// Counts a file before any of its jobs is built, so that a refusal is quick. `defaults` may be null.
    void addFile(const QString& fileName, const toml::table& jobs, const toml::table* defaults);
    /// Counts what Redis will hold of the job.
    void addStored(const QString& fileName, qint64 line, const Job& job);

private:
    qint64 jobCount_ = 0;
    qint64 keyBytes_ = 0;
    qint64 storedBytes_ = 0;
};

} // namespace solocron
