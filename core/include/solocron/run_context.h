#pragma once

#include <solocron/export.h>

#include <chrono>
#include <cstdint>
#include <map>
#include <stop_token>
#include <string>
#include <string_view>

namespace solocron {

/// One run, as its callable sees it. Any thread may use it until the callable returns.
class SOLOCRON_API RunContext {
public:
    struct Impl;
    explicit RunContext(const Impl& impl) : impl_(impl) {}
    RunContext(const RunContext&) = delete;
    RunContext& operator=(const RunContext&) = delete;

    std::string job() const;
    std::string id() const;
    std::string node() const;
    /// "schedule", "trigger", "backfill", "after" or "rerun".
    std::string cause() const;
    std::chrono::sys_time<std::chrono::milliseconds> scheduledAt() const;
    /// From 1.
    int attempt() const;
    /// Larger than that of any earlier run of the job.
    std::int64_t fencingToken() const;
    /// From 0.
    int shard() const;
    int shards() const;
    /// A value for each of the job's `params`.
    std::map<std::string, std::string> params() const;
    /// Empty unless its trigger gave one.
    std::string key() const;

    /// Asks the callable to return: the run timed out, was cancelled or lost its lease.
    std::stop_token stopToken() const;
    /// Adds to the run's output, which `solocron logs` and the dashboard show.
    void write(std::string_view output) const;

private:
    const Impl& impl_;
};

} // namespace solocron
