#include "client/console.h"

#include "client/context.h"
#include "client/diagnosis/doctor_redis.h"
#include "client/diagnosis/undelivered.h"
#include "client/diagnosis/wording.h"
#include "store/named_lock.h"

#include <QMap>
#include <QUuid>

namespace solocron::client {
namespace {

using Level = Finding::Level;

template <typename Item, typename Describe>
Finding warnOf(const char* check, const std::vector<Item>& items, Describe describe, const QString& fine,
               const QString& advice = {}) {
    QStringList faults;
    std::ranges::transform(items, std::back_inserter(faults), describe);
    faults.removeAll(QString());
    return faults.isEmpty() ? Finding{check, Level::Ok, fine}
                            : Finding{check, Level::Warning, listed(faults, 5) + advice};
}

QString troubleOf(const NodeStatus& node) {
    if (node.state == NodeState::Silent) {
        return node.name + " is silent";
    }
    return node.error.isEmpty() || node.state == NodeState::Stopped ? QString()
                                                                    : node.name + " reports: " + node.error;
}

QString skewOf(const NodeStatus& node) {
    const QString side = node.clockOffset > 0ms ? " ahead of Redis" : " behind Redis";
    return std::chrono::abs(node.clockOffset) < 2s ? QString()
                                                   : node.name + " is " + roughly(node.clockOffset) + side;
}

QString stalenessOf(const NodeStatus& node) {
    return node.outdated.isEmpty() ? QString()
                                   : QString("%1 is outdated for %2").arg(node.name, listed(node.outdated));
}

QString troubleOfJob(const JobStatus& job) {
    return needsAttention(job.health) ? job.name + " is " + nameOf(job.health) : QString();
}

QString troubleOfAlert(const StatusItem& alert) {
    return (alert.name.isEmpty() ? "the cluster" : alert.name) + ": " + alert.reason;
}

Finding checkNodeVersions(const std::vector<NodeStatus>& nodes) {
    QMap<QString, QStringList> byVersion;
    for (const NodeStatus& node : nodes) {
        byVersion[node.version] += node.name;
    }
    QStringList groups;
    for (const auto& [version, names] : byVersion.asKeyValueRange()) {
        groups += version + " on " + listed(names);
    }
    return {"versions", groups.size() > 1 ? Level::Warning : Level::Ok, groups.join("; ")};
}

Finding checkNodeMeters(const std::vector<NodeStatus>& nodes) {
    QMap<QString, QStringList> byMeter;
    for (const NodeStatus& node : nodes) {
        byMeter[node.meter.isEmpty() ? QString("not measured") : "measured by " + node.meter] += node.name;
    }
    QStringList groups;
    for (const auto& [meter, names] : byMeter.asKeyValueRange()) {
        groups += meter + " on " + listed(names);
    }
    return {"costs", Level::Ok, "commands' CPU and memory are " + groups.join("; ")};
}

void checkNodes(std::vector<Finding>& findings, std::vector<NodeStatus> nodes) {
    const auto up = std::ranges::count(nodes, NodeState::Up, &NodeStatus::state);
    findings.push_back(warnOf("nodes", nodes, troubleOf, QString("%1 of %2 up").arg(up).arg(nodes.size())));
    if (up == 0) {
        findings.back() = {"nodes", Level::Problem,
                           "no node is up, so nothing runs; `solocron nodes` shows their states"};
    }
    std::erase_if(nodes, [](const NodeStatus& node) {
        return node.state == NodeState::Silent || node.state == NodeState::Stopped;
    });
    if (!nodes.empty()) {
        findings.push_back(warnOf("clocks", nodes, skewOf, "every node is within 2s of Redis",
                                  "; firings follow Redis's clock, so check which is right"));
        findings.push_back(checkNodeVersions(nodes));
        findings.push_back(checkNodeMeters(nodes));
        findings.push_back(
            warnOf("definitions", nodes, stalenessOf, "every node has the definitions in force"));
    }
}

/// Runs the node's own script on the key, to free a value that nobody holds.
Task<> tryLock(Context* context, const JobStatus* job, QStringList* faults) {
    const LockSpec& lock = *job->definition->lock;
    const QByteArray nobody = QUuid::createUuid().toByteArray();
    try {
        co_await store::unlock(&context->store.redis(), lock.key.toUtf8(), lock.db, nobody);
    } catch (const RedisError& error) {
        if (error.failure() == Failure::Closed) {
            throw;
        }
        *faults += QString("%1 cannot take the lock %2 (%3)").arg(job->name, lock.key, error.message());
    }
}

Task<> checkLocks(Context* context, std::vector<JobStatus> jobs, std::vector<Finding>* findings) {
    constexpr size_t window = 1000;
    std::erase_if(
        jobs, [](const JobStatus& job) { return !job.definition->lock || job.state == JobState::Retired; });
    QStringList faults;
    for (size_t first = 0; first < jobs.size(); first += window) {
        std::vector<Task<>> trying;
        for (size_t index = first; index < std::min(first + window, jobs.size()); ++index) {
            trying.push_back(tryLock(context, &jobs[index], &faults));
        }
        co_await awaitAll(std::move(trying));
    }
    if (!faults.isEmpty()) {
        const QString cure =
            "; give the account ~KEY for each lock, and use only databases that the server has";
        findings->push_back({"locks", Level::Problem, listed(faults) + cure});
    } else if (!jobs.empty()) {
        findings->push_back({"locks", Level::Ok, "this account can take every job's named lock"});
    }
}

bool couldRunANode(const std::vector<Finding>& findings) {
    const auto permissions = std::ranges::find(findings, "permissions", &Finding::check);
    return permissions != findings.end() && permissions->level == Level::Ok;
}

Task<> checkNamespace(Console* console, Context* context, std::vector<Finding>* findings) {
    const bool used = co_await console->hasData();
    if (!used) {
        findings->push_back(
            {"nodes", Level::Warning, "no node has joined the namespace " + context->store.space()});
        co_return;
    }
    std::vector<NodeStatus> members = co_await console->nodes();
    checkNodes(*findings, std::move(members));
    const std::vector<JobStatus> all = co_await console->jobs();
    findings->push_back(warnOf("jobs", all, troubleOfJob,
                               counted(std::ssize(all), "job") + ", none in need of attention",
                               "; `solocron status` says why"));
    const std::vector<StatusItem> alerts = co_await undeliveredAlertItems(&context->queries);
    findings->push_back(warnOf("alerts", alerts, troubleOfAlert, "none is undelivered"));
    if (couldRunANode(*findings)) {
        co_await checkLocks(context, all, findings);
    }
}

} // namespace

QLatin1String nameOf(Finding::Level level) {
    constexpr std::array names{"ok", "warning", "problem"};
    return QLatin1String(names.at(static_cast<size_t>(level)));
}

QString aclFor(Role role, const QString& space) {
    store::checkName("--namespace", space);
    constexpr std::array names{"viewer", "operator", "node"};
    const bool writes = role != Role::Viewer;
    QStringList words{"ACL SETUSER", QString("solocron-") + names.at(static_cast<size_t>(role)), "reset on"};
    words += '~' + QString::fromUtf8(store::Keys(space).prefix()) + '*';
    words += writes ? "+@read +@write" : "+@read";
    words += "-@scripting -@dangerous +ping +hello +select +asking +time +info +cluster|slots";
    if (writes) {
        words += role == Role::Node ? "+eval +evalsha +wait" : "+eval +evalsha";
    }
    return words.join(' ');
}

Task<std::vector<Finding>> Console::doctor() {
    std::vector<Finding> findings = co_await examineRedis(&context_->store);
    try {
        co_await checkNamespace(this, context_.get(), &findings);
    } catch (const RedisError& error) {
        if (!error.isAnswer()) {
            throw;
        }
        findings.push_back({"namespace", Level::Problem, "it cannot be read: " + error.message()});
    }
    co_return findings;
}

} // namespace solocron::client
