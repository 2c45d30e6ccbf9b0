#include "api/access/visibility.h"

#include "client/reading/group_reader.h"

#include <QSet>

namespace solocron::api {
namespace {

/// A node's error may quote any of its job files.
constexpr QLatin1String hiddenNodeError("it reports an error, which only a token for all jobs may read");

/// A reason may say who held a lock. This goes by the globs alone: were it to look for the names of existing
/// jobs, a token could test a guess by writing it in a pause's reason.
QString withoutLockHolders(const Token& token, QString reason) {
    static const QRegularExpression holder(R"(by the job ([^\s;,)]+))");
    const QRegularExpressionMatch match = holder.match(reason);
    if (match.hasMatch() && !token.has(match.captured(1))) {
        reason.replace(match.capturedStart(), match.capturedLength(), "by another job");
    }
    return reason;
}

/// Where the cause is a job that the token does not have, all that the reason says of it goes.
void hideCause(const Token& token, bool isBlocked, QString& reason, QString& causeJob) {
    if (causeJob.isEmpty() || token.has(causeJob)) {
        reason = withoutLockHolders(token, reason);
        return;
    }
    causeJob.clear();
    reason = QString(isBlocked ? "it waits for" : "it is held back by") +
             " a job that this token may not see; ask an operator of the whole namespace";
}

bool hasJobOn(const Token& token, const client::NodeStatus& node) {
    return std::ranges::any_of(node.jobs, [&token](const QString& job) { return token.has(job); });
}

/// Keeps the items whose job the token has.
template <typename Item>
std::vector<Item> ownItems(const Token& token, std::vector<Item> items, QString Item::* job) {
    std::erase_if(items, [&](const Item& item) { return !token.has(item.*job); });
    for (Item& item : items) {
        item = visibleTo(token, std::move(item));
    }
    return items;
}

} // namespace

Run visibleTo(const Token& token, Run run) {
    run.reason = withoutLockHolders(token, run.reason);
    return run;
}

client::JobStatus visibleTo(const Token& token, client::JobStatus job) {
    hideCause(token, job.health == Health::Blocked, job.healthReason, job.causeJob);
    job.running = visibleTo(token, std::move(job.running));
    if (job.last) {
        job.last = visibleTo(token, *job.last);
    }
    return job;
}

std::vector<Run> visibleTo(const Token& token, std::vector<Run> runs) {
    return ownItems(token, std::move(runs), &Run::job);
}

std::vector<client::JobStatus> visibleTo(const Token& token, std::vector<client::JobStatus> jobs) {
    return ownItems(token, std::move(jobs), &client::JobStatus::name);
}

std::vector<client::LockStatus> visibleTo(const Token& token, std::vector<client::LockStatus> locks) {
    for (client::LockStatus& lock : locks) {
        if (lock.group) {
            const size_t holders = lock.group->holders.size();
            std::erase_if(lock.group->holders,
                          [&token](const auto& holder) { return !token.has(holder.job); });
            lock.group->waiting.removeIf([&token](const QString& job) { return !token.has(job); });
            // A count of the holders that are left would make a full group look empty.
            lock.value = lock.group->holders.size() == holders ? client::groupSummary(*lock.group)
                                                               : QByteArray("other jobs have places");
        }
    }
    std::erase_if(locks, [&token](const client::LockStatus& lock) {
        return lock.group ? lock.group->holders.empty() && lock.group->waiting.isEmpty()
                          : !token.has(lock.job);
    });
    return locks;
}

std::vector<client::NodeStatus> visibleTo(const Token& token, std::vector<client::NodeStatus> nodes,
                                          const std::vector<client::JobStatus>& jobs) {
    if (!token.isLimited()) {
        return nodes;
    }
    QHash<QString, int> runningOn;
    for (const client::JobStatus& job : jobs) {
        for (const Run& run : job.running) {
            runningOn[run.node] += token.has(job.name) ? 1 : 0;
        }
    }
    const auto isHidden = [&token](const QString& job) { return !token.has(job); };
    for (client::NodeStatus& node : nodes) {
        node.jobs.removeIf(isHidden);
        node.outdated.removeIf(isHidden);
        node.running = runningOn.value(node.name);
        node.error = node.error.isEmpty() ? QString() : hiddenNodeError;
    }
    std::erase_if(nodes, [](const client::NodeStatus& node) { return node.jobs.isEmpty(); });
    return nodes;
}

client::Status visibleTo(const Token& token, client::Status status,
                         const std::vector<client::NodeStatus>& nodes) {
    using Kind = client::StatusItem::Kind;
    if (!token.isLimited()) {
        return status;
    }
    QSet<QString> ownNodes;
    for (const client::NodeStatus& node : nodes) {
        if (hasJobOn(token, node)) {
            ownNodes += node.name;
        }
    }
    std::erase_if(status.items, [&](const client::StatusItem& item) {
        return item.kind == Kind::Node ? !ownNodes.contains(item.name)
                                       : item.kind != Kind::Namespace && !token.has(item.name);
    });
    for (client::StatusItem& item : status.items) {
        hideCause(token, item.condition == nameOf(Health::Blocked), item.reason, item.causeJob);
        if (item.kind == Kind::Node && item.condition != "silent") {
            item.reason = hiddenNodeError;
        }
    }
    return status;
}

} // namespace solocron::api
