#include "client/status.h"

#include "client/console.h"
#include "client/context.h"
#include "client/diagnosis/judgement.h"
#include "client/diagnosis/undelivered.h"
#include "client/diagnosis/wording.h"

#include <QJsonArray>

namespace solocron::client {
namespace {

using ItemKind = StatusItem::Kind;

void addNamespaceItems(Status& status, const Fleet& fleet, const QString& space) {
    if (fleet.meta.epoch.isEmpty()) {
        status.items.push_back({ItemKind::Namespace, space, "empty",
                                "no node has joined this namespace; check --redis and --namespace"});
    } else if (status.nodesUp == 0) {
        status.items.push_back({ItemKind::Namespace, space, "down",
                                "no node is up, so nothing runs; `solocron nodes` shows their states"});
    }
    if (const auto pause = pauseHolding(fleet.meta.pause, fleet.meta.now, true)) {
        status.items.push_back({ItemKind::Namespace, space, "paused",
                                pausedReason(*pause) + "; `solocron resume --all` ends that"});
    }
}

void addNodeItems(Status& status, const Fleet& fleet) {
    for (const Member& member : fleet.members) {
        const store::NodeRecord& node = member.record;
        if (member.state == NodeState::Silent) {
            status.items.push_back(
                {ItemKind::Node, node.name, "silent",
                 QString(
                     "it was last heard at %1; start it again, or remove it with `solocron forget --node %2`")
                     .arg(moment(node.seenAt, status.at), node.name)});
        } else if (member.state != NodeState::Stopped && !node.error.isEmpty()) {
            status.items.push_back({ItemKind::Node, node.name, "error", node.error});
        }
    }
}

/// A pause of the namespace has one line, not one for each job.
void addJobItems(Status& status, std::vector<JobStatus> jobs) {
    std::erase_if(jobs, [](const JobStatus& job) {
        return !needsAttention(job.health) && (job.health != Health::Paused || job.pause->wholeNamespace);
    });
    std::ranges::stable_sort(
        jobs, {}, [](const JobStatus& job) { return std::pair(!needsAttention(job.health), job.health); });
    for (const JobStatus& job : jobs) {
        status.items.push_back({ItemKind::Job, job.name, nameOf(job.health), job.healthReason, job.causeJob,
                                needsAttention(job.health)});
    }
}

} // namespace

QLatin1String nameOf(StatusItem::Kind kind) {
    constexpr std::array names{"namespace", "node", "job", "alert"};
    return QLatin1String(names.at(static_cast<size_t>(kind)));
}

bool Status::isOk() const {
    return std::ranges::none_of(items, &StatusItem::needsAttention);
}

QJsonObject statusToJson(const Status& status) {
    const auto textOrNull = [](const QString& text) { return text.isEmpty() ? QJsonValue() : text; };
    QJsonArray items;
    for (const StatusItem& item : status.items) {
        items += QJsonObject{{"kind", nameOf(item.kind)},
                             {"name", textOrNull(item.name)},
                             {"condition", item.condition},
                             {"reason", item.reason},
                             {"cause_job", textOrNull(item.causeJob)},
                             {"needs_attention", item.needsAttention}};
    }
    return {{"ok", status.isOk()}, {"at", formatMeasured(status.at)}, {"items", items}};
}

Task<Status> Console::status() {
    std::vector<JobStatus> all = co_await jobs();
    const Fleet fleet = co_await context_->fleet.withoutTables();
    Status status{.at = fleet.meta.now};
    status.jobs = std::ssize(all) - std::ranges::count(all, Health::Retired, &JobStatus::health);
    status.nodesUp = std::ranges::count(fleet.members, NodeState::Up, &Member::state);
    addNamespaceItems(status, fleet, context_->store.space());
    addNodeItems(status, fleet);
    addJobItems(status, std::move(all));
    const std::vector<StatusItem> alerts = co_await undeliveredAlertItems(&context_->queries);
    status.items.insert(std::ranges::find(status.items, false, &StatusItem::needsAttention), alerts.begin(),
                        alerts.end());
    co_return status;
}

} // namespace solocron::client
