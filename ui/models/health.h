#pragma once

#include "client/job_status.h"
#include "ui/models/look.h"

#include <array>

namespace solocron::ui {

/// What the health strip counts, and what each count filters by.
enum class Concern { Failing, Overdue, Unserved, Running, Paused, Silent };
inline constexpr std::array allConcerns{Concern::Failing, Concern::Overdue, Concern::Unserved,
                                        Concern::Running, Concern::Paused,  Concern::Silent};

bool concerns(Concern concern, const client::JobStatus& job);

class JobsModel;
class NodesModel;

struct Health {
    std::array<int, allConcerns.size()> counts{};
    int jobs = 0;
    int liveNodes = 0;
    /// Failing, overdue or unserved.
    int troubledJobs = 0;
    /// Silent, or reporting an error.
    int troubledNodes = 0;

    int count(Concern concern) const { return counts[size_t(concern)]; }
};

Health healthOf(const JobsModel& jobs, const NodesModel& nodes);

/// The answer to "is everything fine?".
struct Verdict {
    Look look;
    QString text;
};
Verdict verdictOn(const Health& health);

} // namespace solocron::ui
