#pragma once

#include <QJsonObject>

#include <string>

/// Each mode gives the fields of its line of JSON.
namespace solocron::bench {

struct Plan {
    /// Over all namespaces.
    int jobs = 1000;
    /// In each namespace.
    int nodes = 3;
    int namespaces = 1;
    /// "usual" or "plain"; see JobGroup.
    std::string job = "usual";
    /// Another build of solocron-bench-node, or empty.
    std::string nodeProgram;
    bool cluster = false;
    bool judgesHealth = true;
    int warmup = 15;
    int seconds = 15;
    int sampleEvery = 0;
    double killAfter = 2;
    int deploys = 200;
    /// In bytes a second.
    int linkRate = 250'000;
    /// Delayed runs: those that wait throughout, and those that are queued and run.
    int waiting = 1'000'000;
    int runs = 100'000;
};

/// With `sampleEvery`, it is the mode `soak`.
QJsonObject load(const Plan& plan);
QJsonObject idle(const Plan& plan);
QJsonObject failover(const Plan& plan);
QJsonObject shell(const Plan& plan);
QJsonObject scale(const Plan& plan);
QJsonObject overload(const Plan& plan);
QJsonObject reload(const Plan& plan);
QJsonObject churn(const Plan& plan);
QJsonObject flood(const Plan& plan);
QJsonObject delayed(const Plan& plan);

} // namespace solocron::bench
