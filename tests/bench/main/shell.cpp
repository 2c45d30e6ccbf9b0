#include "base/error.h"
#include "bench/main/meter.h"
#include "bench/main/modes.h"

#include <QFileInfo>

#include <cmath>
#include <future>
#include <spawn.h>
#include <sys/wait.h>

namespace solocron::bench {
namespace {

void runBareShell() {
    const std::array<const char*, 4> arguments{"/bin/sh", "-c", "true", nullptr};
    const std::array<char*, 1> noEnvironment{};
    pid_t child = 0;
    int status = 0;
    if (posix_spawn(&child, arguments[0], nullptr, nullptr, const_cast<char* const*>(arguments.data()),
                    noEnvironment.data()) != 0 ||
        waitpid(child, &status, 0) < 0 || status != 0) {
        throw Error("`sh -c true` has failed");
    }
}

double rateOfOneLoop(double seconds) {
    const double begin = now();
    double count = 0;
    for (; now() < begin + seconds; ++count) {
        runBareShell();
    }
    return count / (now() - begin);
}

double bareRate(unsigned loops, double seconds) {
    std::vector<std::future<double>> rates(loops);
    std::ranges::generate(rates, [&] { return std::async(std::launch::async, rateOfOneLoop, seconds); });
    double sum = 0;
    for (auto& rate : rates) {
        sum += rate.get();
    }
    return sum;
}

QList<qint64> logSizes(Testbed& testbed) {
    QList<qint64> sizes;
    for (const Child& node : testbed.nodes()) {
        sizes += QFileInfo(node.logFile()).size();
    }
    return sizes;
}

qint64 successesLogged(const Child& node, qint64 from, qint64 to) {
    QFile log(node.logFile());
    if (!log.open(QIODevice::ReadOnly) || !log.seek(from)) {
        throw Error("cannot read " + node.logFile());
    }
    qint64 count = 0;
    while (log.pos() < to && !log.atEnd()) {
        count += log.readLine().contains("succeeded") ? 1 : 0;
    }
    return count;
}

} // namespace

QJsonObject shell(const Plan& plan) {
    const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
    const double oneLoop = bareRate(1, std::min(2, plan.seconds));
    const double allCores = bareRate(cores, std::min(2, plan.seconds));

    Testbed testbed;
    Meter meter(testbed);
    testbed.writeShellJobs(plan.jobs, everySecond);
    testbed.startShellNodes(plan.nodes);
    testbed.awaitReady();
    const auto begin = qint64(std::ceil(now() + 0.3)) + plan.warmup;
    sleepUntil(double(begin) - beforeBurst);
    const double from = now();
    const QList<qint64> before = logSizes(testbed);
    QJsonObject result = meter.measure({begin, begin + plan.seconds}).fields;
    const QList<qint64> after = logSizes(testbed);
    const double wall = now() - from;
    testbed.stopNodes();

    double rate = 0;
    for (int node = 0; node < plan.nodes; ++node) {
        rate += double(successesLogged(testbed.nodes()[node], before[node], after[node])) / wall;
    }
    merge(result, {{"succeeded_per_s", rounded(rate, 1)},
                   {"saturated", rate < 0.9 * plan.jobs},
                   {"spawns_per_s", QJsonObject{{"sh_x1", qRound(oneLoop)},
                                                {"sh_x" + QString::number(cores), qRound(allCores)}}},
                   {"of_bare_pct", rounded(100 * rate / std::max(oneLoop, allCores), 1)}});
    return result;
}

} // namespace solocron::bench
