#pragma once

#include "cli/shared/options.h"
#include "client/lookup/job_filter.h"

namespace solocron::cli {

/// GLOB, --tag and --health, which pick jobs.
class JobFilterOptions {
public:
    /// This object must outlive the parse.
    void addTo(CLI::App& command);

    client::JobFilter filter() const;
    bool isGiven() const { return !glob_.isEmpty() || !tags_.isEmpty() || !healths_.isEmpty(); }

private:
    QString glob_;
    QStringList tags_;
    QStringList healths_;
};

} // namespace solocron::cli
