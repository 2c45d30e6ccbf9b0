#include "ui/models/health.h"

#include "ui/models/jobs_model.h"
#include "ui/models/nodes_model.h"
#include "ui/models/words.h"

namespace solocron::ui {

bool concerns(Concern concern, const client::JobStatus& job) {
    switch (concern) {
    case Concern::Failing:
        return job.failing;
    case Concern::Overdue:
        return job.overdue;
    case Concern::Unserved:
        return job.state == client::JobState::Unserved;
    case Concern::Running:
        return !job.running.empty();
    case Concern::Paused:
        return job.state == client::JobState::Paused;
    case Concern::Silent:
        break;
    }
    return false;
}

Health healthOf(const JobsModel& jobs, const NodesModel& nodes) {
    Health health{.jobs = int(jobs.total())};
    jobs.forEach([&](const client::JobStatus& job) {
        for (const Concern concern : allConcerns) {
            health.counts[size_t(concern)] += int(concerns(concern, job));
        }
        health.troubledJobs += int(job.failing || job.overdue || concerns(Concern::Unserved, job));
    });
    nodes.forEach([&](const client::NodeStatus& node) {
        const bool silent = node.state == client::NodeState::Silent;
        const bool live = !silent && node.state != client::NodeState::Stopped;
        health.counts[size_t(Concern::Silent)] += int(silent);
        health.liveNodes += int(live);
        health.troubledNodes += int(silent || (live && !node.error.isEmpty()));
    });
    return health;
}

Verdict verdictOn(const Health& health) {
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
    if (troubled.isEmpty()) {
        return {{Glyph::Check, Tone::Good}, "Everything is fine"};
    }
    const bool one = health.troubledJobs + health.troubledNodes == 1;
    return {{Glyph::Alert, Tone::Bad}, troubled.join(" and ") + (one ? " needs" : " need") + " attention"};
}

} // namespace solocron::ui
