#include "client/reading/group_state.h"

#include "store/reading/queries.h"

#include <algorithm>

namespace solocron::client {
namespace {

/// `places` are lease names and run ids in turn. A place counts only while its run has that lease.
Task<std::vector<GroupStatus::Holder>> readHoldersOfPlaces(store::Store* store, redis::Reply places) {
    std::vector<redis::Command> commands;
    for (size_t index = 0; index < places.items.size(); index += 2) {
        commands.push_back(store::commandOn("GET", store->keys().lease(places[index].text())));
    }
    const store::Replies leases =
        co_await store::pipeline(&store->redis(), std::move(commands), store::WrongType::GiveNil);
    std::vector<GroupStatus::Holder> holders;
    for (size_t index = 0; index < leases.size(); ++index) {
        const QStringList words = leases[index].text().split(' ');
        if (words.size() == 4 && words[1] == places[2 * index + 1].text()) {
            holders.push_back({places[2 * index].text().section('/', 0, 0), words[1], words[3],
                               fromEpochMs(words[0].toLongLong() / 1000)});
        }
    }
    std::ranges::sort(holders, {}, &GroupStatus::Holder::runId);
    co_return holders;
}

/// A job whose runs were cancelled stays in the line until its turn comes.
Task<QStringList> readWaitingJobs(store::Store* store, redis::Reply line) {
    QStringList names;
    for (const redis::Reply& name : line.items) {
        names += name.text();
    }
    store::Queries queries(*store);
    const store::Replies queued = co_await queries.jobField(names, "queued");
    QStringList waiting;
    for (qsizetype index = 0; index < names.size(); ++index) {
        if (!queued[index].isNil()) {
            waiting += names[index];
        }
    }
    co_return waiting;
}

} // namespace

Task<GroupStatus> readGroup(store::Store* store, QString name) {
    const store::Keys& keys = store->keys();
    std::vector<redis::Command> commands;
    commands.push_back(store::commandOn("ZRANGE", keys.members(name), {"0", "0", "WITHSCORES"}));
    commands.push_back(store::commandOn("HGETALL", keys.places(name)));
    commands.push_back(
        store::commandOn("ZRANGE", keys.line(name), {"0", QByteArray::number(GroupStatus::mostListed - 1)}));
    const store::Replies replies =
        co_await store::pipeline(&store->redis(), std::move(commands), store::WrongType::GiveNil);
    GroupStatus group{.name = name, .limit = std::max(1, int(replies[0][1].number()))};
    group.holders = co_await readHoldersOfPlaces(store, replies[1]);
    group.waiting = co_await readWaitingJobs(store, replies[2]);
    co_return group;
}

} // namespace solocron::client
