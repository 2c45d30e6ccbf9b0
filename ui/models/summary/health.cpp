#include "ui/models/summary/health.h"

#include "client/diagnosis/wording.h"
#include "ui/models/summary/job_index.h"
#include "ui/models/tables/nodes_model.h"
#include "ui/models/text/words.h"

namespace solocron::ui {

Look lookOf(Health health) {
    constexpr std::array<Look, healthNames.size()> looks{{{Glyph::Check, Tone::Good},
                                                          {Glyph::Slash, Tone::Muted},
                                                          {Glyph::Pause, Tone::Warning},
                                                          {Glyph::Alert, Tone::Bad},
                                                          {Glyph::Stop, Tone::Bad},
                                                          {Glyph::Cross, Tone::Bad},
                                                          {Glyph::Lock, Tone::Bad},
                                                          {Glyph::Clock, Tone::Bad},
                                                          {Glyph::Hourglass, Tone::Warning}}};
    return looks.at(size_t(health));
}

bool isTroubled(const client::JobStatus& job) {
    return needsAttention(job.health) || concerns(Concern::Failing, job) ||
           (job.health == Health::Retired && !job.running.empty());
}

bool concerns(Concern concern, const client::JobStatus& job) {
    switch (concern) {
    case Concern::Stuck:
        return job.health == Health::Stuck;
    case Concern::Failing:
        return job.health == Health::Failing ||
               (job.health == Health::Paused && job.failing && job.pause->wholeNamespace);
    case Concern::Blocked:
        return job.health == Health::Blocked;
    case Concern::Overdue:
        return job.health == Health::Overdue;
    case Concern::Slow:
        return job.health == Health::Slow;
    case Concern::Unserved:
        return job.health == Health::Unserved;
    case Concern::Running:
        return !job.running.empty();
    case Concern::Paused:
        return job.health == Health::Paused;
    case Concern::Silent:
        break;
    }
    return false;
}

HealthTally healthOf(const JobIndex& index, const NodesModel& nodes) {
    HealthTally health{
        .counts = index.counts(), .jobs = index.jobCount(), .troubledJobs = int(index.troubled().size())};
    nodes.forEach([&](const client::NodeStatus& node) {
        const bool silent = node.state == client::NodeState::Silent;
        const bool live = isLive(node);
        health.counts[size_t(Concern::Silent)] += int(silent);
        health.liveNodes += int(live);
        health.troubledNodes += int(silent || (live && !node.error.isEmpty()));
    });
    return health;
}

Verdict verdictOn(const HealthTally& health) {
    if (health.liveNodes == 0) {
        return {{Glyph::Alert, Tone::Bad}, "No node is running"};
    }
    QStringList troubled;
    if (health.troubledJobs > 0) {
        troubled.append(countText(health.troubledJobs, "job"));
    }
    if (health.troubledNodes > 0) {
        troubled.append(countText(health.troubledNodes, "node"));
    }
    if (health.undeliveredAlerts > 0) {
        troubled.append(countText(health.undeliveredAlerts, "alert"));
    }
    if (troubled.isEmpty()) {
        return {{Glyph::Check, Tone::Good}, "Everything is fine"};
    }
    const bool one = health.troubledJobs + health.troubledNodes + health.undeliveredAlerts == 1;
    return {{Glyph::Alert, Tone::Bad}, client::listed(troubled) + (one ? " needs" : " need") + " attention"};
}

} // namespace solocron::ui
