#include "job/run.h"

#include <algorithm>
#include <array>

namespace solocron {
namespace {

constexpr std::array outcomeNames{"queued",    "running", "succeeded", "failed", "timed_out",
                                  "cancelled", "lost",    "skipped",   "missed", "unknown"};
constexpr std::array causeNames{"schedule", "trigger", "backfill", "after", "rerun", "unknown"};

/// The last name is the one for anything else.
template <typename Enum>
Enum enumNamed(const auto& names, QStringView name) {
    const auto found = std::find_if(names.begin(), names.end() - 1,
                                    [&](const char* known) { return name == QLatin1String(known); });
    return static_cast<Enum>(found - names.begin());
}

} // namespace

QLatin1String nameOf(Outcome outcome) {
    return QLatin1String(outcomeNames.at(static_cast<size_t>(outcome)));
}

QLatin1String nameOf(Cause cause) {
    return QLatin1String(causeNames.at(static_cast<size_t>(cause)));
}

Outcome outcomeNamed(QStringView name) {
    return enumNamed<Outcome>(outcomeNames, name);
}

Cause causeNamed(QStringView name) {
    return enumNamed<Cause>(causeNames, name);
}

} // namespace solocron
