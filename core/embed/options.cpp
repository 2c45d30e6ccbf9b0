#include "embed/options.h"

#include "embed/boundary.h"
#include "job/keys/definition.h"
#include "store/store.h"

#include <QJsonObject>
#include <QSysInfo>

namespace solocron::embed {
namespace {

void require(bool isMet, const QString& rule) {
    if (!isMet) {
        throw InputError(rule);
    }
}

redis::Settings redisSettings(const NodeOptions& given) {
    require(!given.url.empty(), "url is empty; there is no default Redis");
    redis::Settings settings{.url = fromUtf8(given.url),
                             .password = fromUtf8(given.password),
                             .passwordFile = fromUtf8(given.passwordFile),
                             .sentinelPasswordFile = fromUtf8(given.sentinelPasswordFile),
                             .tlsCa = fromUtf8(given.tlsCa),
                             .tlsCert = fromUtf8(given.tlsCert),
                             .tlsKey = fromUtf8(given.tlsKey),
                             .tlsServerName = fromUtf8(given.tlsServerName),
                             .proxy = fromUtf8(given.proxy)};
    settings.validate();
    return settings;
}

TextMap checkedLabels(const NodeOptions& given) {
    TextMap labels;
    for (const auto& [name, value] : given.labels) {
        require(!name.empty(), "labels: a name is empty");
        labels.insert(fromUtf8(name), fromUtf8(value));
    }
    return labels;
}

} // namespace

node::Options checkedOptions(const NodeOptions& given) {
    constexpr Duration longestStop = 24h * 365;
    const Duration stopTimeout = given.stopTimeout.value_or(0ms);
    require(stopTimeout >= 0ms && stopTimeout <= longestStop, "stopTimeout must be from 0 to a year");
    require(given.slotCount >= 1 && given.slotCount <= 10'000, "slotCount must be from 1 to 10000");
    require(given.minReplicas >= 0 && given.minReplicas <= 100, "minReplicas must be from 0 to 100");
    require(given.historyLimit >= 1 << 20, "historyLimit must be at least 1 MiB");
    node::Options options{.redis = redisSettings(given),
                          .space = fromUtf8(given.namespaceName),
                          .name = given.name.empty() ? QSysInfo::machineHostName() : fromUtf8(given.name),
                          .labels = checkedLabels(given),
                          .slots = given.slotCount,
                          .minReplicas = given.minReplicas,
                          .historyLimit = given.historyLimit,
                          .stopTimeout = given.stopTimeout,
                          .listen = fromUtf8(given.listen)};
    store::checkName("namespace", options.space);
    store::checkName("the node's name", options.name, 253);
    return options;
}

LockSpec checkedLock(const LockOptions& given) {
    QJsonObject lock{{"key", fromUtf8(given.key)},
                     {"value", fromUtf8(given.value)},
                     {"ttl", QString::number(given.ttl.count()) + "ms"},
                     {"hold", QString::number(given.hold.count()) + "ms"}};
    if (given.db) {
        lock.insert("db", *given.db);
    }
    return defineJob("lock", {{"lock", lock}}, Work::Callback, {})->lock.value();
}

} // namespace solocron::embed
