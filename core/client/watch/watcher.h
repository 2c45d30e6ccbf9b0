#pragma once

#include "client/console.h"
#include "client/watch/clock_reading.h"

#include <QObject>

namespace solocron::client {

struct LinkStatus {
    enum class State { Connecting, Connected, Disconnected };

    State state = State::Connecting;
    /// While disconnected: what went wrong, and what is being tried. Both are sentences.
    QString problem;
    QString trying;
    Failure failure = Failure::Unreachable;
    /// While connected.
    Access access;
    /// False where no node has ever joined the namespace: only watch patterns show anything.
    bool hasData = false;

    bool operator==(const LinkStatus&) const = default;
};

/// What has changed since the last update. Merge by key: a reload also arrives this way, so nothing
/// ever needs a reset. One comes about every second while connected, even if it holds nothing new.
struct Update {
    ClockReading clock;
    /// When it was read, on Redis's clock.
    Instant at;
    /// More pages of jobs follow.
    bool loading = false;

    /// New or changed, by name; at most 1,000.
    std::vector<JobStatus> jobs;
    QStringList removedJobs;
    /// Running and final records that are new or changed, by id; each job's oldest first.
    std::vector<Run> runs;
    /// Records may have been passed over, as after a reconnection: ask again for those on screen.
    bool runsStale = false;
    /// Oldest first. The first load brings the last 500.
    std::vector<Event> events;

    /// Whole lists, where they have been read again.
    std::optional<std::vector<NodeStatus>> nodes;
    std::optional<std::vector<StatusItem>> undeliveredAlerts;
    std::optional<std::vector<LockStatus>> locks;
    /// With `locks`: why some are not shown, such as a pattern that the account may not read.
    QString locksProblem;

    /// In every update: the pause of the whole namespace, if it holds.
    std::optional<Pause> namespacePause;
};

/// Follows one namespace live, and reconnects by itself. Create, use and destroy it on one thread;
/// its signals may be queued to another. A slot that is connected directly must not destroy it.
class Watcher : public QObject {
    Q_OBJECT

public:
    /// Starts from the event loop. Throws InputError for wrong settings.
    explicit Watcher(const Connection& connection, QObject* parent = nullptr);
    ~Watcher() override;

    /// For actions and on-demand queries, on the watcher's thread.
    Console& console();

    void setWatchPatterns(const QList<WatchPattern>& patterns);

Q_SIGNALS:
    void updated(const solocron::client::Update& update);
    void linkChanged(const solocron::client::LinkStatus& link);

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace solocron::client

Q_DECLARE_METATYPE(solocron::client::Update)
Q_DECLARE_METATYPE(solocron::client::LinkStatus)
