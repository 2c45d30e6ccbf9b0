#include "support/servers/servers.h"

#include "base/error.h"

#include <QRegularExpression>

namespace solocron::test {
namespace {

RedisServer& found(const Servers& servers, Servers::const_iterator place) {
    if (place == servers.end()) {
        throw Error("the deployment has no such server");
    }
    return **place;
}

int replicasPast(const RedisServer& primary, qint64 offset) {
    static const QRegularExpression online(R"(state=online,offset=(\d+))");
    int count = 0;
    for (const QRegularExpressionMatch& match :
         online.globalMatch(primary.call({"INFO", "replication"}).text())) {
        count += match.captured(1).toLongLong() >= offset ? 1 : 0;
    }
    return count;
}

} // namespace

RedisServer& firstAnswering(const Servers& servers) {
    return found(servers, std::ranges::find_if(servers, &RedisServer::isAnswering));
}

RedisServer& serverOnPort(const Servers& servers, qint64 port) {
    return found(servers, std::ranges::find(servers, port, &RedisServer::port));
}

void awaitReplicas(const RedisServer& primary, int count) {
    const qint64 offset = primary.info("master_repl_offset").toLongLong();
    waitUntil("the replicas have caught up", [&] { return replicasPast(primary, offset) >= count; });
}

} // namespace solocron::test
