#pragma once

#include "support/cluster/cluster.h"
#include "support/main/suite.h"

#include <csignal>

/// What the node's tests share.
namespace solocron::test {

/// Appends "<scheduled time> <node> <token> <attempt> <shard>" to $DIR/<job>.starts.
inline const QString noteStart = "echo $SOLOCRON_SCHEDULED_AT $SOLOCRON_NODE $SOLOCRON_FENCING_TOKEN "
                                 "$SOLOCRON_ATTEMPT $SOLOCRON_SHARD >> $DIR/$SOLOCRON_JOB.starts";

/// Notes its start and its pid, and goes on until $DIR/go exists.
inline const QString waitForGo =
    "echo $$ >> $DIR/pids; " + noteStart + "; until [ -e $DIR/go ]; do sleep 0.05; done";

/// One job's table. `keys` are TOML lines.
inline QString job(const QString& name, const QString& keys, const QString& command = noteStart) {
    return "[jobs." + name + "]\ncommand = '''" + command + " '''\n" + keys + '\n';
}

struct Start {
    QString scheduledAt;
    QString node;
    qint64 token;
    int attempt;
    QString shard;
};

/// What the job's runs themselves wrote, in order.
std::vector<Start> starts(const Cluster& cluster, const QString& job);
std::vector<Start> awaitStarts(const Cluster& cluster, const QString& job, size_t count = 1);

/// Empty if no firing of a one-part job started twice and its tokens grew; else what is wrong.
QString repeatedStart(const Cluster& cluster, const QString& job);

/// Empty if the records stand for consecutive firings, each once; else what is wrong.
QString unaccounted(const std::vector<Run>& records, Duration period);

/// Whether a process exists and is no zombie.
bool isAlive(const QString& pid);

/// Waits until every job has had this many more starts.
void awaitMoreStarts(const Cluster& cluster, const QStringList& jobs, size_t count);

} // namespace solocron::test
