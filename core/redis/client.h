#pragma once

#include "base/task.h"
#include "redis/error.h"
#include "redis/reply.h"
#include "redis/settings.h"

#include <QByteArrayList>

namespace solocron::redis {

struct Command {
    QByteArrayList arguments;
    /// On a Cluster, the command goes to the primary that serves this key. Empty: any primary.
    QByteArray key;
    /// Counted from the call, so it covers connecting too.
    Duration deadline = 3s;
};

/// A Lua script, sent by its SHA-1 and loaded when Redis does not have it.
struct Script {
    explicit Script(QByteArray source);
    QByteArray source;
    QByteArray sha;
};

/// A pipelined link to the current primary of a single server, a Sentinel service or a Cluster.
/// Calls to one primary are sent and answered in order. It connects on demand, with back-off, and
/// never resends a command that Redis may have executed. Every failure is a redis::Error.
class Client {
public:
    explicit Client(Settings settings);
    ~Client();
    Q_DISABLE_COPY_MOVE(Client)

    const Settings& settings() const;

    Task<Reply> call(Command command);
    /// Runs the script with `key` as KEYS[1]. The script must outlive the call.
    Task<Reply> eval(const Script* script, QByteArray key, QByteArrayList arguments);

    /// Fails every pending call before it returns, and every later one, with Failure::Closed.
    /// An owner calls it while the objects whose coroutines are waiting still exist.
    void close();

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace solocron::redis
