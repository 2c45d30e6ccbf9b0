#pragma once

#include "base/time.h"

/// What the server puts up with. resources/api/openapi.json lists them all.
namespace solocron::api::limits {

inline constexpr qint64 headKiB = 16;
inline constexpr qint64 bodyKiB = 256;

inline constexpr size_t connections = 512;
inline constexpr size_t requests = 256;
inline constexpr size_t requestsOfOneToken = 64;

/// For a connection to begin a request, and then for all of the request to arrive.
inline constexpr std::chrono::seconds arrival = 10s;
inline constexpr std::chrono::seconds answer = 30s;
/// For the client to read the answer.
inline constexpr std::chrono::seconds delivery = 60s;
/// The longest `wait`. It leaves time to answer.
inline constexpr std::chrono::seconds wait = 25s;

inline constexpr int runsListed = 10'000;

} // namespace solocron::api::limits
