#pragma once

#include "bench/main/child.h"
#include "support/servers/redis_server.h"

#include <deque>

namespace solocron::bench {

/// Callback jobs named prefix0, prefix1 and so on.
struct JobGroup {
    QString prefix;
    int count = 0;
    QString schedule;
    /// Job keys, as TOML.
    QString options;
    /// A "long" run lasts until it or its node is asked to stop, and a "printing" one prints a line.
    QString behaviour = "quick";
};

/// A "plain" job does nothing. A "usual" one prints a line, and has `timeout`, `retries` and `notify`.
JobGroup jobsOfKind(const std::string& kind, const QString& prefix, int count, const QString& schedule);

/// A Redis on loopback ports, node processes and a folder, which all go with the object.
class Testbed {
public:
    /// A Cluster has three shards.
    explicit Testbed(bool isCluster = false);
    ~Testbed();
    Q_DISABLE_COPY_MOVE(Testbed)

    QString url() const { return deployment_->url(); }
    const std::vector<test::RedisServer*>& servers() const { return servers_; }
    QString path(const QString& name) const { return folder_.filePath(name); }
    /// Successive namespaces live on successive shards.
    QString space(int index = 0) const;

    /// Programs that embed a node through the public library.
    void startEmbeddedNodes(int count, const QString& space, const std::vector<JobGroup>& groups,
                            const std::string& program = {});
    /// Replaces the job file of `solocron node` in one step.
    void writeJobs(const QString& text) const;
    /// Jobs that run `sh -c true`.
    static QString shellJobs(int count, const QString& schedule);
    void writeShellJobs(int count, const QString& schedule) const { writeJobs(shellJobs(count, schedule)); }
    /// By default, it connects directly and has a log of its own.
    Child& startShellNode(const QStringList& options = {}, const QString& redisUrl = {},
                          const QString& logName = {});
    void startShellNodes(int count);
    void awaitReady();
    /// Returns once they have recorded all their runs and exited.
    void stopNodes();

    std::deque<Child>& nodes() { return nodes_; }
    QList<qint64> nodePids() const;
    /// The files in which the namespace's nodes record the group's starts.
    QStringList startFiles(const QString& space, const JobGroup& group) const;

    /// Runs a `solocron` command on the first namespace, and gives the file that has its output.
    QString solocron(const QStringList& arguments) const;

private:
    QString nextNodeName() const { return "node" + QString::number(nodes_.size()); }

    QTemporaryDir folder_;
    std::unique_ptr<test::Deployment> deployment_;
    std::vector<test::RedisServer*> servers_;
    QHash<QString, QStringList> stemsBySpace_;
    std::deque<Child> nodes_;
};

} // namespace solocron::bench
