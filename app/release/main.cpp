// A guard becomes this program when its node has died. It is separate so that the guard, which is
// always there, needs no Redis client and stays small.
#include "base/log.h"
#include "redis/error.h"
#include "store/session/will.h"

#include <QCoreApplication>
#include <QFile>

#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace solocron {
namespace {

/// After this, the leases are left to expire.
constexpr Duration patience = 20s;

/// An application that lives longer than this after its node has started another, which took over.
constexpr int patienceForApplicationMs = 10'000;

bool exitsSoon(int application) {
    // The application reads the log to its end, and then nobody does.
    const bool isSilenced = std::freopen("/dev/null", "w", stderr) != nullptr;
    pollfd exit{.fd = static_cast<int>(syscall(SYS_pidfd_open, application, 0)), .events = POLLIN};
    return isSilenced && (exit.fd < 0 ? errno == ESRCH : poll(&exit, 1, patienceForApplicationMs) > 0);
}

void executeWithPatience(const store::Will& will) {
    for (const BootTime end = BootClock::now() + patience;; blockOn(sleepFor(200ms))) {
        try {
            blockOn(store::execute(will));
            return;
        } catch (const redis::Error& error) {
            if (error.failure() != redis::Failure::Unreachable || BootClock::now() > end) {
                throw;
            }
        }
    }
}

} // namespace
} // namespace solocron

int main(int argc, char** argv) {
    using namespace solocron;
    const QCoreApplication application(argc, argv);
    const log::Background background;
    try {
        QFile input;
        input.open(stdin, QIODevice::ReadOnly);
        const store::Will will = store::Will::deserialize(input.readAll());
        if (will.application != 0 && !exitsSoon(will.application)) {
            return 0;
        }
        executeWithPatience(will);
        log::warning("the node died; its runs were ended, and their leases freed");
        return 0;
    } catch (const std::exception& error) {
        log::error("cannot free a dead node's leases; they will expire", {{"error", error.what()}});
        return 1;
    }
}
