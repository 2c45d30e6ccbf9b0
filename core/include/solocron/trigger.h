#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>

namespace solocron {

/// As the options of `solocron trigger`. Fields are only ever added at the end, and with a new SONAME.
struct TriggerOptions {
    std::map<std::string, std::string> params{};
    /// When it may start: at a time, or this long from now on Redis's clock. With neither, at once.
    std::optional<std::chrono::system_clock::time_point> at{};
    std::optional<std::chrono::milliseconds> in{};
    /// While a run with this key is queued or running, the trigger changes nothing. Empty: none.
    std::string key{};
};

struct TriggeredRun {
    /// For a job with several parts, that of the first.
    std::string id{};
    /// False if the key was in use; the rest then describes the run that has it.
    bool isNew = true;
    std::chrono::sys_time<std::chrono::milliseconds> scheduledAt{};
};

} // namespace solocron
