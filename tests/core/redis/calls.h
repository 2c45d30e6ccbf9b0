#pragma once

#include "redis/client.h"
#include "support/main/suite.h"
#include "support/servers/redis_server.h"

#include <QDeadlineTimer>
#include <QRegularExpression>

namespace solocron::redis {

using test::RedisServer;

/// A command whose second word, if it has one, is its key.
inline Command command(const QByteArrayList& arguments, Duration deadline = Duration(test::patienceMs)) {
    return {.arguments = arguments, .key = arguments.value(1), .deadline = deadline};
}

inline Reply ask(Client& client, const QByteArrayList& arguments) {
    return blockOn(client.call(command(arguments)));
}

/// "<failure>: <message>", or "no failure".
template <typename T>
QString outcome(Task<T> task) {
    static const QStringList names{"Unreachable", "Denied", "OutOfMemory", "Rejected", "Closed"};
    try {
        blockOn(std::move(task));
        return "no failure";
    } catch (const Error& error) {
        return names[int(error.failure())] + ": " + error.message();
    }
}

inline QString pingOutcome(const Settings& settings) {
    Client client(settings);
    return outcome(client.call(command({"PING"})));
}

/// Repeats the command for as long as Redis is unreachable.
inline Reply insist(Client& client, const QByteArrayList& arguments) {
    for (const QDeadlineTimer deadline(test::patienceMs);;) {
        try {
            return blockOn(client.call(command(arguments, 3s)));
        } catch (const Error& error) {
            if (error.failure() != Failure::Unreachable || deadline.hasExpired()) {
                throw;
            }
        }
    }
}

} // namespace solocron::redis

#define VERIFY_MATCH(text, pattern)                                                                          \
    do {                                                                                                     \
        const QString actual = (text);                                                                       \
        QVERIFY2(actual.contains(QRegularExpression(pattern)), qPrintable(actual));                          \
    } while (false)
