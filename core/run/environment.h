#pragma once

#include "job/job.h"
#include "job/run.h"

#include <vector>

namespace solocron::run {

/// What a run is told about itself, as a variable or as a header.
struct Fact {
    const char* variable;
    const char* header;
    QString value;
};

std::vector<Fact> factsOf(const Job& job, const Run& run);

/// The run's parameters and its key, as variables.
TextMap demandVariables(const Run& run);

/// A process's variables. A copy is cheap: it shares the text.
class Environment {
public:
    /// This process's, less the Redis URL and passwords.
    static Environment inherited();

    void set(const QByteArray& name, const QByteArray& value);
    void set(const TextMap& variables);
    /// PATH, or the system's default.
    QByteArray searchPath() const;
    /// For execve(). Valid until the next change.
    std::vector<const char*> pointers() const;

private:
    /// Each is NAME=value.
    QByteArrayList entries_;
};

} // namespace solocron::run
