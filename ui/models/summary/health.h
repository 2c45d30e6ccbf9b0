#pragma once

#include "client/job_status.h"
#include "ui/models/text/look.h"

#include <array>

namespace solocron::ui {

/// What the health strip counts, and what each count filters by.
enum class Concern { Stuck, Failing, Blocked, Overdue, Slow, Unserved, Running, Paused, Silent };
inline constexpr std::array allConcerns{Concern::Stuck,   Concern::Failing, Concern::Blocked,
                                        Concern::Overdue, Concern::Slow,    Concern::Unserved,
                                        Concern::Running, Concern::Paused,  Concern::Silent};

Look lookOf(Health health);

/// It needs attention, or would but for a pause of everything or its own removal.
bool isTroubled(const client::JobStatus& job);

bool concerns(Concern concern, const client::JobStatus& job);

class JobIndex;
class NodesModel;

using ConcernCounts = std::array<int, allConcerns.size()>;

struct HealthTally {
    ConcernCounts counts{};
    int jobs = 0;
    int liveNodes = 0;
    /// Those whose health needs attention.
    int troubledJobs = 0;
    /// Silent, or reporting an error.
    int troubledNodes = 0;
    int undeliveredAlerts = 0;

    int count(Concern concern) const { return counts[size_t(concern)]; }
};

HealthTally healthOf(const JobIndex& index, const NodesModel& nodes);

/// The answer to "is everything fine?".
struct Verdict {
    Look look;
    QString text;
};
Verdict verdictOn(const HealthTally& health);

} // namespace solocron::ui
