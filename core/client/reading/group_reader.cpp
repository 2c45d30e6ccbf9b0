#include "client/reading/group_reader.h"

#include "client/context.h"
#include "client/diagnosis/wording.h"
#include "client/reading/group_state.h"

namespace solocron::client {
namespace {

QStringList distinctOfHolders(const GroupStatus& group, QString GroupStatus::Holder::* field) {
    QStringList values;
    for (const GroupStatus::Holder& holder : group.holders) {
        values += holder.*field;
    }
    values.removeDuplicates();
    return values;
}

} // namespace

QByteArray groupSummary(const GroupStatus& group) {
    const QString taken = QString("%1 of %2 taken").arg(group.holders.size()).arg(group.limit);
    return (group.waiting.isEmpty() ? taken : taken + "; waiting: " + listed(group.waiting)).toUtf8();
}

Task<std::vector<LockStatus>> readBusyGroups(Context* context, QSet<QString> names) {
    QStringList sorted = names.values();
    sorted.sort();
    std::vector<Task<GroupStatus>> reading;
    for (const QString& name : std::as_const(sorted)) {
        reading.push_back(readGroup(&context->store, name));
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

QStringList holdingJobs(const GroupStatus& group) {
    return distinctOfHolders(group, &GroupStatus::Holder::job);
}

QStringList holdingNodes(const GroupStatus& group) {
    return distinctOfHolders(group, &GroupStatus::Holder::node);
}

} // namespace solocron::client
