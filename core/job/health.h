#pragma once

#include <QString>

#include <array>
#include <optional>

namespace solocron {

/// Of those that apply to a job, the first counts. Redis stores the numbers, so new ones go last.
enum class Health { Ok, Retired, Paused, Unserved, Stuck, Failing, Blocked, Overdue, Slow };

inline constexpr std::array healthNames{"ok",      "retired", "paused",  "unserved", "stuck",
                                        "failing", "blocked", "overdue", "slow"};

inline QLatin1String nameOf(Health health) {
    return QLatin1String(healthNames.at(static_cast<size_t>(health)));
}

/// In any letter case.
inline std::optional<Health> healthNamed(QStringView name) {
    for (size_t index = 0; index < healthNames.size(); ++index) {
        if (name.compare(QLatin1String(healthNames.at(index)), Qt::CaseInsensitive) == 0) {
            return static_cast<Health>(index);
        }
    }
    return {};
}

/// Somebody chose to retire or pause a job, so those need nobody.
inline bool needsAttention(Health health) {
    return health != Health::Ok && health != Health::Retired && health != Health::Paused;
}

} // namespace solocron
