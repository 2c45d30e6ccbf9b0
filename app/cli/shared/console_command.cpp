#include "cli/shared/console_command.h"

#include "cli/shared/print.h"

namespace solocron::cli {
namespace {

void setConsoleAction(CLI::App& command, std::function<void(Console&)> action, bool needsData) {
    const auto given = std::make_shared<client::Connection>();
    addZoneOption(command);
    addConnectionOptions(command, *given);
    command.callback([given, action = std::move(action), needsData] {
        const client::Connection connection = requireConnection(*given);
        Console console(connection);
        if (needsData && !blockOn(console.hasData())) {
            throw InputError(QString("the namespace \"%1\" on %2 has no data: no node has joined it; check "
                                     "--redis and --namespace")
                                 .arg(connection.space, connection.redis.displayUrl()));
        }
        action(console);
    });
}

} // namespace

void runWithConsole(CLI::App& command, std::function<void(Console&)> action) {
    setConsoleAction(command, std::move(action), false);
}

void runWithData(CLI::App& command, std::function<void(Console&)> action) {
    setConsoleAction(command, std::move(action), true);
}

void pollUntil(Duration interval, const std::function<bool()>& step) {
    for (std::optional<BootTime> awaySince;; blockOn(sleepFor(interval))) {
        try {
            if (step()) {
                return;
            }
            awaySince.reset();
        } catch (const client::RedisError& error) {
            if (error.failure() != client::Failure::Unreachable ||
                (awaySince && BootClock::now() - *awaySince > 1min)) {
                throw;
            }
            if (!awaySince) {
                printNotice(error.message() + "; trying again for a minute");
                awaySince = BootClock::now();
            }
        }
    }
}

void awaitInRedis(Console& console, Duration interval, const std::function<bool()>& step) {
    const QByteArray epoch = blockOn(console.epoch());
    const auto requireSameData = [&] {
        if (epoch.isEmpty() || blockOn(console.epoch()) != epoch) {
            throw Error("Redis lost its data during the wait, so the outcome is unknown; what was running "
                        "may go on, and what was queued is gone");
        }
    };
    pollUntil(interval, [&] {
        requireSameData();
        try {
            const bool isOver = step();
            if (isOver) {
                requireSameData();
            }
            return isOver;
        } catch (const InputError&) {
            requireSameData();
            throw;
        }
    });
}

} // namespace solocron::cli
