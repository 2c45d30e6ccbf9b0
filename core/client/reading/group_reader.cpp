#include "client/reading/group_reader.h"

#include "client/context.h"
#include "client/diagnosis/wording.h"

#include <algorithm>

namespace solocron::client {
namespace {

/// `places` are lease names and run ids in turn. A place counts only while its run has that lease.
Task<std::vector<GroupStatus::Holder>> readPlaceHolders(Context* context, redis::Reply places) {
    std::vector<redis::Command> commands;
    for (size_t index = 0; index < places.items.size(); index += 2) {
        commands.push_back(store::commandOn("GET", context->store.keys().lease(places[index].text())));
    }
    const store::Replies leases =
        co_await store::pipeline(&context->store.redis(), std::move(commands), store::WrongType::GiveNil);
    std::vector<GroupStatus::Holder> holders;
    for (size_t index = 0; index < leases.size(); ++index) {
        const QStringList words = leases[index].text().split(' ');
        if (words.size() == 4 && words[1] == places[2 * index + 1].text()) {
            holders.push_back({places[2 * index].text().section('/', 0, 0), words[1], words[3]});
        }
    }
    std::ranges::sort(holders, {}, &GroupStatus::Holder::runId);
    co_return holders;
}

/// A job whose runs were cancelled stays in the line until its turn comes.
Task<QStringList> readJobsInLine(Context* context, redis::Reply line) {
    QStringList names;
    for (const redis::Reply& name : line.items) {
        names += name.text();
    }
    const store::Replies queued = co_await context->queries.jobField(names, "queued");
    QStringList waiting;
    for (qsizetype index = 0; index < names.size(); ++index) {
        if (!queued[index].isNil()) {
            waiting += names[index];
        }
    }
    co_return waiting;
}

} // namespace

QByteArray groupSummary(const GroupStatus& group) {
    const QString taken = QString("%1 of %2 taken").arg(group.holders.size()).arg(group.limit);
    return (group.waiting.isEmpty() ? taken : taken + "; waiting: " + listed(group.waiting)).toUtf8();
}

Task<GroupStatus> readGroup(Context* context, QString name) {
    const store::Keys& keys = context->store.keys();
    std::vector<redis::Command> commands;
    commands.push_back(store::commandOn("ZRANGE", keys.members(name), {"0", "0", "WITHSCORES"}));
    commands.push_back(store::commandOn("HGETALL", keys.places(name)));
    commands.push_back(
        store::commandOn("ZRANGE", keys.line(name), {"0", QByteArray::number(GroupStatus::mostListed - 1)}));
    const store::Replies replies =
        co_await store::pipeline(&context->store.redis(), std::move(commands), store::WrongType::GiveNil);
    GroupStatus group{.name = name, .limit = std::max(1, int(replies[0][1].number()))};
    group.holders = co_await readPlaceHolders(context, replies[1]);
    group.waiting = co_await readJobsInLine(context, replies[2]);
    co_return group;
}

Task<std::vector<LockStatus>> readBusyGroups(Context* context, QSet<QString> names) {
    QStringList sorted = names.values();
    sorted.sort();
    std::vector<Task<GroupStatus>> reading;
    for (const QString& name : std::as_const(sorted)) {
        reading.push_back(readGroup(context, name));
    }
    std::vector<LockStatus> busy;
    for (auto& task : reading) {
        GroupStatus group = co_await std::move(task);
        if (!group.holders.empty() || !group.waiting.isEmpty()) {
            LockStatus& lock = busy.emplace_back();
            lock.key = context->store.keys().places(group.name);
            lock.db = context->ownDatabase();
            lock.value = groupSummary(group);
            lock.kind = LockKind::Group;
            lock.group = std::move(group);
        }
    }
    co_return busy;
}

QString holdersText(const GroupStatus& group) {
    QStringList holders;
    for (const GroupStatus::Holder& holder : group.holders) {
        holders += holder.job + " on " + holder.node;
    }
    return listed(holders);
}

} // namespace solocron::client
