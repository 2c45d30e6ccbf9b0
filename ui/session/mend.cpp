#include "ui/session/mend.h"

#include "ui/models/tables/attention_model.h"
#include "ui/models/text/words.h"
#include "ui/session/session.h"

namespace solocron::ui {
namespace {

std::optional<Run> runNamedIn(const QString& reason, const client::JobStatus& job) {
    const auto run = std::ranges::find_if(
        job.running, [&](const Run& each) { return reason.contains("run " + each.id + " on "); });
    return run == job.running.end() ? std::nullopt : std::optional(*run);
}

std::optional<Mend> rerunOf(const client::JobStatus& job, const std::optional<Run>& failure,
                            const QString& name) {
    if (failure && job.queued > 0 && failure->attempt <= job.definition->retries) {
        return {};
    }
    const QString shard = failure && failure->shard ? "shard " + failure->part : QString();
    const QString what = shard.isEmpty() || name.isEmpty() ? shard + name : shard + " of " + name;
    return Mend{
        Operation::Rerun, {{job.name}, failure}, what.isEmpty() ? "Run again" : "Run " + what + " again"};
}

std::optional<Mend> undrainFor(const client::JobStatus& job, Session& session) {
    std::optional<Mend> mend;
    session.nodes().forEach([&](const client::NodeStatus& node) {
        if (node.drained && job.healthReason.contains("`solocron undrain " + node.name + '`')) {
            mend = {Operation::Undrain, {.node = node.name}, "Undrain " + oneLine(node.name, 24)};
        }
    });
    return mend;
}

} // namespace

const client::JobStatus& culpritOf(const client::JobStatus& job, Session& session) {
    const client::JobStatus* cause = session.jobs().find(job.causeJob);
    const bool isTheirs =
        cause != nullptr && (job.health == Health::Blocked || runNamedIn(job.healthReason, *cause));
    return isTheirs ? *cause : job;
}

std::optional<Run> slowRunOf(const client::JobStatus& job, Session& session) {
    const client::JobStatus& culprit = culpritOf(job, session);
    return runNamedIn(job.healthReason + culprit.healthReason, culprit);
}

std::optional<Mend> mendFor(const client::JobStatus& job, const std::optional<Run>& failure,
                            Session& session) {
    const client::JobStatus& culprit = culpritOf(job, session);
    const QString name = &culprit == &job ? QString() : oneLine(culprit.name, 24);
    if (const std::optional<Run> slow = slowRunOf(job, session)) {
        return Mend{Operation::Cancel,
                    {{culprit.name}, slow},
                    name.isEmpty() ? "Cancel the slow run…" : "Cancel the run of " + name + "…"};
    }
    const LockRow* lock = session.locks().find(session.index().lockRowOf(*culprit.definition));
    if (culprit.health == Health::Stuck && lock != nullptr && !lock->isFree && !lock->ttl) {
        return Mend{Operation::Release, {.lock = session.locks().keyOf(*lock)}, "Release the lock…"};
    }
    if (culprit.health == Health::Failing) {
        return rerunOf(culprit, failure, name);
    }
    if (culprit.health == Health::Unserved) {
        return undrainFor(culprit, session);
    }
    if (job.health == Health::Overdue && job.running.empty()) {
        return Mend{Operation::Trigger, {{job.name}}, "Trigger now"};
    }
    if (job.health == Health::Paused && !job.pause->wholeNamespace) {
        return Mend{Operation::Resume, {{job.name}}, "Resume"};
    }
    if (job.health == Health::Retired && !job.running.empty()) {
        return Mend{Operation::Cancel, {{job.name}}, "Cancel the run…"};
    }
    return job.health == Health::Retired ? std::optional(Mend{Operation::Forget, {{job.name}}, "Forget…"})
                                         : std::nullopt;
}

std::optional<Mend> mendFor(const Trouble& trouble, Session& session) {
    if (trouble.kind == Trouble::Kind::Paused) {
        return Mend{Operation::ResumeAll, {}, "Resume everything"};
    }
    const client::NodeStatus* node =
        trouble.kind == Trouble::Kind::Node ? session.nodes().find(trouble.name) : nullptr;
    if (node == nullptr || (isLive(*node) && !node->drained)) {
        return {};
    }
    return isLive(*node) ? Mend{Operation::Undrain, {.node = node->name}, "Undrain"}
                         : Mend{Operation::ForgetNode, {.node = node->name}, "Forget the node…"};
}

} // namespace solocron::ui
