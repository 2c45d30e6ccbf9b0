#include "run/environment.h"

#include <unistd.h>

namespace solocron::run {
namespace {

bool isRedisSecret(const QByteArray& name) {
    return name == "SOLOCRON_REDIS_URL" || name == "REDISCLI_AUTH" ||
           (name.startsWith("SOLOCRON_") && name.contains("PASSWORD"));
}

auto entryStarting(const QByteArray& prefix) {
    return [prefix](const QByteArray& entry) {
        return std::strncmp(entry.constData(), prefix.constData(), prefix.size()) == 0;
    };
}

} // namespace

std::vector<Fact> factsOf(const Job& job, const Run& run) {
    return {
        {"SOLOCRON_JOB", "Solocron-Job", job.name},
        {"SOLOCRON_RUN_ID", "Solocron-Run-Id", run.id},
        {"SOLOCRON_NODE", "Solocron-Node", run.node},
        {"SOLOCRON_SCHEDULED_AT", "Solocron-Scheduled-At", formatScheduled(run.scheduledAt)},
        {"SOLOCRON_ATTEMPT", "Solocron-Attempt", QString::number(run.attempt)},
        {"SOLOCRON_FENCING_TOKEN", "Solocron-Fencing-Token", QString::number(run.fencingToken.value_or(0))},
        {"SOLOCRON_SHARD", "Solocron-Shard", QString::number(run.shard.value_or(0))},
        {"SOLOCRON_SHARDS", "Solocron-Shards", QString::number(job.shards)}};
}

TextMap demandVariables(const Run& run) {
    TextMap variables;
    for (const auto& [name, value] : run.params.asKeyValueRange()) {
        variables.insert("SOLOCRON_PARAM_" + name.toUpper(), value);
    }
    if (!run.key.isEmpty()) {
        variables.insert("SOLOCRON_KEY", run.key);
    }
    return variables;
}

Environment Environment::inherited() {
    Environment environment;
    for (char** next = environ; next != nullptr && *next != nullptr; ++next) {
        const QByteArray entry(*next);
        if (!isRedisSecret(entry.left(entry.indexOf('=')))) {
            environment.entries_.append(entry);
        }
    }
    return environment;
}

void Environment::set(const QByteArray& name, const QByteArray& value) {
    const QByteArray prefix = name + '=';
    entries_.removeIf(entryStarting(prefix));
    entries_.append(prefix + value);
}

void Environment::set(const TextMap& variables) {
    for (const auto& [name, value] : variables.asKeyValueRange()) {
        set(name.toUtf8(), value.toUtf8());
    }
}

QByteArray Environment::searchPath() const {
    const QByteArray prefix = "PATH=";
    const auto found = std::ranges::find_if(entries_, entryStarting(prefix));
    return found == entries_.end() ? "/usr/local/bin:/usr/bin:/bin" : found->mid(prefix.size());
}

std::vector<const char*> Environment::pointers() const {
    std::vector<const char*> pointers(entries_.size() + 1);
    std::ranges::transform(entries_, pointers.begin(), &QByteArray::constData);
    return pointers;
}

} // namespace solocron::run
