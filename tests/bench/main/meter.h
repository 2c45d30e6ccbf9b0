#pragma once

#include "bench/main/testbed.h"
#include "bench/main/timing.h"

#include <QJsonArray>
#include <QJsonObject>

namespace solocron::bench {

/// Readings are taken this long before a second's burst, not in it.
inline constexpr double beforeBurst = 0.2;

/// What the nodes and Redis used during a window.
struct Cost {
    /// Those that scripts call count too; the meter's own do not.
    qint64 redisCommands = 0;
    qint64 scripts = 0;
    /// Processor time.
    qint64 redisMicroseconds = 0;
    qint64 nodesMicroseconds = 0;
    QJsonObject fields;
    /// Meter::memory() over time, each with `at_s`.
    QJsonArray memory;
};

class Meter {
public:
    explicit Meter(Testbed& testbed);

    /// Returns just before the window ends. Memory is sampled at that interval, in seconds, if it is given.
    Cost measure(Window window, int memoryInterval = 0);
    /// `rss_mb`, one a node, and `redis_mb`.
    QJsonObject memory();
    /// In milliseconds, since construction or the start of the last window; null if none took 0.1 ms.
    /// Call it every second or so, since Redis keeps only the latest slow commands.
    QJsonValue longestScript();

private:
    struct Counters {
        double time, redisCpu, nodesCpu, machineCpu;
        qint64 commands, scripts;
    };

    Counters counters();
    Cost costBetween(const Counters& before, const Counters& after);
    /// The sum over the servers of the number that INFO gives after the label.
    qint64 total(const QByteArray& section, const QByteArray& label);
    std::vector<redis::Reply> askAll(const QByteArrayList& command);
    void logOnlyLongerScripts();

    Testbed& testbed_;
    qint64 ownCommands_ = 0;
    qint64 longestMicroseconds_ = 0;
};

/// Adds the fields of `more`.
void merge(QJsonObject& into, const QJsonObject& more);

} // namespace solocron::bench
