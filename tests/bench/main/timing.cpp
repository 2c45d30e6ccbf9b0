#include "bench/main/timing.h"

#include "base/error.h"
#include "bench/main/start_record.h"

#include <QDateTime>

#include <cmath>
#include <csignal>
#include <unistd.h>

namespace solocron::bench {
namespace {

volatile std::sig_atomic_t isInterrupted = 0;

} // namespace

double now() {
    return double(nowMicroseconds()) / 1e6;
}

void unwindOnSignals() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        std::signal(number, [](int) { isInterrupted = 1; });
    }
}

void sleepUntil(double time) {
    for (double left = time - now(); left > 0 && isInterrupted == 0; left = time - now()) {
        usleep(useconds_t(std::min(left, 0.5) * 1e6));
    }
    if (isInterrupted != 0) {
        throw Error("interrupted");
    }
}

void waitFor(const QString& what, const std::function<bool()>& condition) {
    for (const double deadline = now() + 300; !condition(); sleepUntil(now() + 0.01)) {
        if (now() > deadline) {
            throw Error("waited in vain for " + what);
        }
    }
}

double rounded(double value, int decimals) {
    const double scale = std::pow(10, decimals);
    return std::round(value * scale) / scale;
}

QString dailyIn(int hours) {
    return QDateTime::currentDateTimeUtc().addSecs(hours * 3600).toString("s m H") + " * * *";
}

} // namespace solocron::bench
