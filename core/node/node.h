#pragma once

#include "node/options.h"
#include "run/runner.h"

#include <QHash>
#include <QSet>

namespace solocron::node {

/// A node, on the event loop of the thread that makes it. It waits for Redis as long as it takes.
class Node {
public:
    /// Called once, from the event loop: with null after stop(), or with why Redis refuses the node.
    /// It must not destroy the node.
    using Stopped = std::function<void(std::exception_ptr)>;
    using Callbacks = QHash<QString, std::shared_ptr<const run::Callback>>;

    /// Throws InputError for wrong options.
    Node(Options options, const std::vector<JobPtr>& jobs, const Callbacks& callbacks, Stopped stopped);
    /// Kills the runs that are still going.
    ~Node();
    Q_DISABLE_COPY_MOVE(Node)

    /// Runs that are going keep their definitions. The node takes no run of a withheld job.
    void setJobs(const std::vector<JobPtr>& jobs, const Callbacks& callbacks = {},
                 const QSet<QString>& withheld = {});
    /// Those of [cluster].
    void setClusterTargets(const QList<NotifySpec>& targets);
    /// Keeps the jobs, and shows the error in `nodes` until the next setJobs().
    void rejectReload(const QString& error);

    /// Claims nothing more, and lets runs finish. A second call cancels them.
    void stop();

    /// Empty once it has joined, Redis has its jobs, and it is not stopping.
    QString whyNotReady() const;
    /// Called whenever that has become empty.
    void onReady(std::function<void()> listener);

    // For an application's node.

    /// Takes over from an earlier process of the same holder, before the event loop runs. Throws InputError.
    void resume(const std::vector<run::Resumption>& runs);
    /// Empty while it renews its leases in good time, even if it is stopping.
    QString whyOutOfTouch() const;
    bool hasUnrecordedRuns() const;
    /// While there is one, the node claims nothing and shows it as its error.
    void setHindrance(const QString& hindrance);
    /// After stop().
    void cancelRuns(const QString& reason);
    /// In place of stop(): it ends within a second, and Redis then has it as dead.
    void die();

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace solocron::node
