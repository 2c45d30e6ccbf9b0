#include "client/context.h"

#include "client/diagnosis/wording.h"
#include "client/job_status.h"
#include "client/unknown_job.h"

#include <QSysInfo>

#include <pwd.h>
#include <unistd.h>

namespace solocron::client {
namespace {

/// As "ada@laptop". Under sudo, the person is of more interest than root.
QString operatorName() {
    std::array<char, 4096> buffer{};
    passwd entry{};
    passwd* found = nullptr;
    getpwuid_r(getuid(), &entry, buffer.data(), buffer.size(), &found);
    const QString user = found != nullptr ? QString::fromUtf8(found->pw_name) : QString::number(getuid());
    return qEnvironmentVariable("SUDO_USER", user) + '@' + QSysInfo::machineHostName();
}

/// Whether the account may send a command that has no effect.
Task<bool> mayTry(redis::Client* redis, redis::Command command) {
    try {
        co_await redis->call(command);
    } catch (const RedisError& error) {
        if (!error.isAnswer()) {
            throw;
        }
        co_return error.failure() != Failure::Denied;
    }
    co_return true;
}

} // namespace

Context::Context(const Connection& connection)
    : store(connection.redis, connection.space.isEmpty() ? "default" : connection.space),
      operations(store, connection.by.isEmpty() ? operatorName() : connection.by),
      ownDatabase_(connection.redis.database()) {}

void Context::close() {
    closed_ = true;
    store.redis().close();
    for (auto& [number, client] : otherDatabases_) {
        client.close();
    }
    sleeper.close();
}

redis::Client* Context::database(int number) {
    if (number == ownDatabase_ || closed_) {
        return &store.redis();
    }
    return &otherDatabases_.try_emplace(number, store.redis().settings().withDatabase(number)).first->second;
}

Task<Access> Context::access() {
    const QByteArray key = store.keys().meta();
    redis::Command noScript{.key = key};
    noScript.arguments << "EVALSHA" << QByteArray(40, '0') << "1" << key;
    const redis::Command noField = store::commandOn("HDEL", key, QByteArrayList(1));
    bool allowed = co_await mayTry(&store.redis(), noScript);
    if (allowed) {
        allowed = co_await mayTry(&store.redis(), noField);
    }
    Access access{.canOperate = allowed};
    if (!allowed) {
        access.reason = "This Redis account can only view. `solocron doctor --print-acl operator` prints one "
                        "that can act.";
    }
    co_return access;
}

Task<store::JobRecord> Context::requireJob(QString name) {
    if (name == everyJob) {
        throw UnknownJob(name, unknownName("job", name, {}).message());
    }
    const QStringList names{name};
    std::vector<store::JobRecord> records = co_await requireJobs(names);
    co_return std::move(records.front());
}

Task<QStringList> Context::jobsOrAll(QStringList names) {
    if (names.isEmpty()) {
        names = co_await queries.jobNames();
    } else if (names.size() == 1) {
        co_await requireJob(names.first());
    }
    co_return names;
}

Task<std::vector<store::JobRecord>> Context::requireJobs(QStringList names) {
    names.removeAll(everyJob);
    auto readingMeta = queries.meta();
    auto readingJobs = queries.jobs(names);
    const store::Meta meta = co_await readingMeta;
    std::vector<store::JobRecord> records = co_await readingJobs;
    for (size_t index = 0; index < static_cast<size_t>(names.size()); ++index) {
        if (index < records.size() && records[index].name == names[index]) {
            continue;
        }
        if (meta.epoch.isEmpty()) {
            throw UnknownJob(names[index],
                             QString("there is no job \"%1\": no node has joined the namespace \"%2\"")
                                 .arg(names[index].left(200), store.space()));
        }
        const QStringList known = co_await queries.jobNames();
        throw UnknownJob(names[index], unknownName("job", names[index], known).message());
    }
    co_return records;
}

} // namespace solocron::client
