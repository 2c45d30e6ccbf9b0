#include "bench/main/testbed.h"

#include "base/error.h"
#include "bench/main/timing.h"
#include "store/keys.h"
#include "support/servers/redis_cluster.h"

#include <QSaveFile>

#include <csignal>

namespace solocron::bench {

JobGroup jobsOfKind(const std::string& kind, const QString& prefix, int count, const QString& schedule) {
    if (kind == "plain") {
        return {prefix, count, schedule};
    }
    // No run fails, and the event is one that an overload cannot raise, so nothing is ever sent.
    const char* const options = "timeout = '30s'\nretries = 2\n"
                                "notify = { url = 'http://alerts.invalid', on = ['failed', 'recovered'] }";
    return {prefix, count, schedule, options, "printing"};
}

Testbed::Testbed(bool isCluster) {
    if (isCluster) {
        // A busy shard must not be taken for a dead one.
        auto cluster = std::make_unique<test::RedisCluster>(
            test::ClusterOptions{.replicated = false, .nodeTimeout = 15s});
        for (const auto& server : cluster->servers()) {
            servers_.push_back(server.get());
        }
        deployment_ = std::move(cluster);
    } else {
        deployment_ = std::make_unique<test::RedisServer>(test::ServerOptions{.tcp = true});
        servers_.push_back(&deployment_->primary({}));
    }
}

Testbed::~Testbed() {
    for (const Child& node : nodes_) {
        node.signal(SIGTERM);
    }
}

QString Testbed::space(int index) const {
    const test::RedisServer* shard = servers_[index % servers_.size()];
    for (int attempt = 0;; ++attempt) {
        QString name = QString("bench-%1-%2").arg(index).arg(attempt);
        if (&deployment_->primary(store::Keys(name).meta()) == shard) {
            return name;
        }
    }
}

void Testbed::startEmbeddedNodes(int count, const QString& space, const std::vector<JobGroup>& groups,
                                 const std::string& program) {
    for (int index = 0; index < count; ++index) {
        const QString stem = folder_.filePath(nextNodeName());
        QStringList arguments{url(), space, nextNodeName(), stem};
        for (const JobGroup& group : groups) {
            arguments << group.prefix << QString::number(group.count) << group.schedule << group.options
                      << group.behaviour;
        }
        nodes_.emplace_back(program.empty() ? "solocron-bench-node" : QString::fromStdString(program),
                            arguments, stem + ".log");
        stemsBySpace_[space] += stem;
    }
}

void Testbed::writeJobs(const QString& text) const {
    QSaveFile file(path("jobs.toml"));
    file.open(QIODevice::WriteOnly);
    file.write(text.toUtf8());
    if (!file.commit()) {
        throw Error("cannot write " + file.fileName() + ": " + file.errorString());
    }
}

QString Testbed::shellJobs(int count, const QString& schedule) {
    QString jobs;
    for (int job = 0; job < count; ++job) {
        jobs += QString("[jobs.j%1]\nschedule = '%2'\nzone = 'UTC'\ncommand = 'true'\n")
                    .arg(QString::number(job), schedule);
    }
    return jobs;
}

Child& Testbed::startShellNode(const QStringList& options, const QString& redisUrl, const QString& logName) {
    const QStringList arguments{"node",         "--redis", redisUrl.isEmpty() ? url() : redisUrl,
                                "--namespace",  space(),   "--name",
                                nextNodeName(), "--jobs",  path("jobs.toml")};
    return nodes_.emplace_back("solocron", arguments + options,
                               path(logName.isEmpty() ? nextNodeName() + ".log" : logName));
}

void Testbed::startShellNodes(int count) {
    for (int index = 0; index < count; ++index) {
        startShellNode();
    }
}

void Testbed::awaitReady() {
    for (Child& node : nodes_) {
        waitFor("the nodes to be ready", [&] { return node.isReady(); });
    }
}

void Testbed::stopNodes() {
    for (const Child& node : nodes_) {
        node.signal(SIGTERM);
    }
    for (Child& node : nodes_) {
        if (node.pid() > 0) {
            node.finish();
        }
    }
}

QList<qint64> Testbed::nodePids() const {
    QList<qint64> pids;
    for (const Child& node : nodes_) {
        pids += node.pid();
    }
    return pids;
}

QStringList Testbed::startFiles(const QString& space, const JobGroup& group) const {
    QStringList files = stemsBySpace_.value(space);
    for (QString& file : files) {
        file += '.' + group.prefix;
    }
    return files;
}

QString Testbed::solocron(const QStringList& arguments) const {
    Child command("solocron", arguments + QStringList{"--redis", url(), "--namespace", space()},
                  folder_.filePath("command.out"));
    command.finish();
    return command.logFile();
}

} // namespace solocron::bench
