#pragma once

#include <chrono>
#include <cstdint>

namespace solocron::bench {

/// What a callback appends to its node's file as it starts. Times count from the Unix epoch.
struct StartRecord {
    std::uint32_t job = 0;
    std::uint32_t dueSecond = 0;
    std::int64_t startMicroseconds = 0;
};

/// The wall clock, which is also that of a Redis on this machine.
inline std::int64_t nowMicroseconds() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return std::chrono::floor<std::chrono::microseconds>(now).count();
}

} // namespace solocron::bench
