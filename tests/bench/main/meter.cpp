#include "bench/main/meter.h"

#include "bench/main/usage.h"

namespace solocron::bench {

Meter::Meter(Testbed& testbed) : testbed_(testbed) {
    askAll({"CONFIG", "SET", "slowlog-max-len", "2048"});
    logOnlyLongerScripts();
}

Cost Meter::measure(Window window, int memoryInterval) {
    sleepUntil(double(window.begin) - beforeBurst);
    longestMicroseconds_ = 0;
    logOnlyLongerScripts();
    const Counters before = counters();
    QJsonArray samples;
    for (qint64 second = 0; second <= window.length(); ++second) {
        sleepUntil(double(window.begin + second) - beforeBurst);
        longestScript();
        if (memoryInterval > 0 && second % memoryInterval == 0) {
            QJsonObject sample = memory();
            sample["at_s"] = second;
            samples += sample;
        }
    }
    Cost cost = costBetween(before, counters());
    cost.memory = samples;
    return cost;
}

Cost Meter::costBetween(const Counters& before, const Counters& after) {
    const double wall = after.time - before.time;
    const double redisCpu = 100 * (after.redisCpu - before.redisCpu) / wall;
    const double nodesCpu = 100 * (after.nodesCpu - before.nodesCpu) / wall;
    const double machineCpu = 100 * (after.machineCpu - before.machineCpu) / wall;
    Cost cost{after.commands - before.commands, after.scripts - before.scripts,
              qRound64(redisCpu * wall * 1e4), qRound64(nodesCpu * wall * 1e4), memory()};
    merge(cost.fields, {{"store_ops_per_s", rounded(double(cost.redisCommands) / wall, 1)},
                        {"store_cpu_pct", rounded(redisCpu, 2)},
                        {"nodes_cpu_pct", rounded(nodesCpu, 2)},
                        {"other_cpu_pct", qRound(machineCpu - redisCpu - nodesCpu)},
                        {"longest_script_ms", longestScript()}});
    return cost;
}

QJsonObject Meter::memory() {
    QJsonArray nodes;
    for (const double size : residentMb(testbed_.nodePids())) {
        nodes += rounded(size, 1);
    }
    return {{"rss_mb", nodes}, {"redis_mb", rounded(double(total("memory", "used_memory:")) / (1 << 20), 1)}};
}

QJsonValue Meter::longestScript() {
    const qint64 before = longestMicroseconds_;
    for (const redis::Reply& log : askAll({"SLOWLOG", "GET", "2048"})) {
        for (const redis::Reply& entry : log.items) {
            if (entry[3][0].bytes.toUpper().startsWith("EVAL")) {
                longestMicroseconds_ = std::max(longestMicroseconds_, entry[2].number());
            }
        }
    }
    if (longestMicroseconds_ > before) {
        logOnlyLongerScripts();
    }
    return longestMicroseconds_ == 0 ? QJsonValue() : double(longestMicroseconds_) / 1000;
}

/// This keeps the log short, and so out of Redis's time and memory.
void Meter::logOnlyLongerScripts() {
    const qint64 threshold = std::max<qint64>(longestMicroseconds_, 100);
    askAll({"CONFIG", "SET", "slowlog-log-slower-than", QByteArray::number(threshold)});
    askAll({"SLOWLOG", "RESET"});
}

Meter::Counters Meter::counters() {
    QList<qint64> redisPids;
    for (const test::RedisServer* server : testbed_.servers()) {
        redisPids += server->pid();
    }
    Counters read{now(), cpuSeconds(redisPids), cpuSeconds(testbed_.nodePids()), machineCpuSeconds()};
    read.commands = total("stats", "total_commands_processed:");
    read.commands -= ownCommands_;
    read.scripts = total("commandstats", "cmdstat_evalsha:calls=");
    return read;
}

qint64 Meter::total(const QByteArray& section, const QByteArray& label) {
    qint64 sum = 0;
    for (const redis::Reply& info : askAll({"INFO", section})) {
        if (const qsizetype at = info.bytes.indexOf(label); at >= 0) {
            sum += std::strtoll(info.bytes.constData() + at + label.size(), nullptr, 10);
        }
    }
    return sum;
}

std::vector<redis::Reply> Meter::askAll(const QByteArrayList& command) {
    std::vector<redis::Reply> replies;
    for (const test::RedisServer* server : testbed_.servers()) {
        replies.push_back(server->call(command));
        ++ownCommands_;
    }
    return replies;
}

void merge(QJsonObject& into, const QJsonObject& more) {
    for (auto field = more.begin(); field != more.end(); ++field) {
        into.insert(field.key(), field.value());
    }
}

} // namespace solocron::bench
