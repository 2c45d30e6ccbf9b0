#pragma once

#include "client/console.h"
#include "client/watch/sleeper.h"

#include <QCache>
#include <QTimer>

#include <map>

namespace solocron::api {

/// What the requests share: the links to Redis, and what is remembered between them.
class Backend {
public:
    /// Throws InputError for wrong settings.
    explicit Backend(client::Connection connection);

    client::Console& reader() { return reader_; }
    /// A console whose changes go into `events` under this name. Each holds a connection, so one that nobody
    /// has held for a minute is closed.
    std::shared_ptr<client::Console> actingAs(const QString& name);

    /// An id does not say whose run it is, and searching every job is slow. So the runs lately handed out
    /// are remembered.
    struct Origin {
        QString job;
        QString firing;
    };
    void remember(const Run& run);
    std::optional<Origin> originOf(const QString& runId) const;

    /// For a request that waits for something. Says whether to look again: not after `until` or endWaits().
    Task<bool> rest(Duration length, BootTime until);
    void endWaits();

    /// Ends every pending call.
    void close();

private:
    struct Actor {
        std::shared_ptr<client::Console> console;
        BootTime usedAt;
    };

    client::Connection connection_;
    client::Console reader_;
    std::map<QString, Actor> actors_;
    QTimer tidying_;
    QCache<QString, Origin> origins_{50'000};
    client::Sleeper sleeper_;
    bool waitsAreOver_ = false;
};

} // namespace solocron::api
