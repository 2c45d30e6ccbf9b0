#include "support/cluster/cluster.h"

#include "store/reading/stored_output.h"
#include "support/main/suite.h"

#include <QSaveFile>

#include <csignal>

namespace solocron::test {
namespace {

std::vector<Run> runsIn(const redis::Reply& records) {
    std::vector<Run> runs;
    runs.reserve(records.items.size());
    for (const redis::Reply& record : records.items) {
        runs.push_back(store::parseRun(record.bytes).value());
    }
    return runs;
}

QStringList connectionArguments(const redis::Settings& settings) {
    QStringList arguments{"--redis", settings.url};
    for (const auto& [option, value] : {std::pair{"--tls-ca", settings.tlsCa},
                                        {"--tls-cert", settings.tlsCert},
                                        {"--tls-key", settings.tlsKey},
                                        {"--tls-server-name", settings.tlsServerName}}) {
        arguments += value.isEmpty() ? QStringList() : QStringList{option, value};
    }
    return arguments;
}

} // namespace

void await(const QString& what, const std::function<bool()>& condition) {
    for (const BootTime end = BootClock::now() + Duration(patienceMs); !condition(); QTest::qWait(20)) {
        if (BootClock::now() > end) {
            throw Error("waited in vain for " + what);
        }
    }
}

Cluster::Cluster(const QString& jobs, Deployment* deployment, QString space)
    : ownServer_(deployment == nullptr ? std::make_unique<RedisServer>() : nullptr),
      deployment_(deployment == nullptr ? ownServer_.get() : deployment),
      store_(deployment_->settings(), space), operations_(store_, "tester") {
    write("jobs.toml", jobs);
}

Cluster::~Cluster() {
    for (NodeProcess& node : nodes_) {
        const QString log = node.log();
        const bool hasFault = log.contains("Sanitizer") || log.contains("runtime error:");
        if (hasFault || QTest::currentTestFailed() || std::uncaught_exceptions() > 0) {
            qInfo().noquote() << "log of" << node.name() << '\n' << log.right(6000);
        }
        if (hasFault) {
            QTest::qFail("a sanitizer found a fault in a node", __FILE__, __LINE__);
        }
        node.signal(SIGCONT);
        node.signal(SIGTERM);
        node.signal(SIGINT);
    }
    // A node that stops by itself leaves no guard behind that looks for Redis.
    std::ignore =
        QTest::qWaitFor([this] { return std::ranges::none_of(nodes_, &NodeProcess::isRunning); }, 1500);
}

void Cluster::write(const QString& name, const QString& text) const {
    QSaveFile file(path(name));
    if (!file.open(QIODevice::WriteOnly) || file.write(text.toUtf8()) < 0 || !file.commit()) {
        throw Error("cannot write " + name + ": " + file.errorString());
    }
}

QStringList Cluster::lines(const QString& name) const {
    QFile file(path(name));
    QStringList all =
        QString::fromUtf8(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray()).split('\n');
    all.removeLast();
    return all;
}

NodeProcess& Cluster::startNode(const QString& name, const NodeSetup& setup) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("DIR", folder_.path());
    for (const auto& [variable, value] : setup.environment.asKeyValueRange()) {
        environment.insert(variable, value);
    }
    const redis::Settings settings =
        setup.url.isEmpty() ? deployment_->settings() : redis::Settings{setup.url};
    const QStringList arguments = QStringList{"--jobs", path(setup.jobs), "--namespace", store_.space()} +
                                  connectionArguments(settings) + setup.arguments;
    NodeProcess& node = nodes_.emplace_back(name, arguments, environment,
                                            path(QString("node%1.log").arg(nodes_.size())), setup.program);
    if (setup.wait) {
        awaitReady(node);
    }
    return node;
}

void Cluster::startNodes(int count, const NodeSetup& setup) {
    NodeSetup together = setup;
    together.wait = false;
    for (int i = 0; i < count; ++i) {
        startNode(QChar('a' + i), together);
    }
    for (int i = 0; i < count && setup.wait; ++i) {
        awaitReady(node(QChar('a' + i)));
    }
}

void Cluster::awaitReady(NodeProcess& node) {
    await(node.name() + " to be ready",
          [&] { return node.log().contains("ready to claim") || !node.isRunning(); });
    if (!node.isRunning()) {
        throw Error(node.name() + " exited: " + node.log());
    }
}

NodeProcess& Cluster::node(const QString& name) {
    const auto found = std::ranges::find(nodes_.rbegin(), nodes_.rend(), name, &NodeProcess::name);
    if (found == nodes_.rend()) {
        throw Error("no node is named " + name);
    }
    return *found;
}

void Cluster::stopNodes() {
    for (NodeProcess& node : nodes_) {
        node.signal(SIGTERM);
    }
    for (NodeProcess& node : nodes_) {
        node.wait();
    }
}

std::vector<Run> Cluster::records(const QString& job) {
    std::vector<Run> runs;
    for (const QByteArray& key : {store_.keys().runs(job), store_.keys().problems(job)}) {
        const redis::Reply stream = redis().call({"XRANGE", key, "-", "+"});
        for (const redis::Reply& entry : stream.items) {
            runs.push_back(store::parseRun(entry[1][1].bytes).value());
        }
    }
    std::ranges::sort(
        runs, {}, [](const Run& run) { return std::tie(run.scheduledAt, run.part, run.attempt, run.id); });
    return runs;
}

std::vector<Run> Cluster::records(const QString& job, Outcome outcome) {
    std::vector<Run> runs = records(job);
    std::erase_if(runs, [&](const Run& run) { return run.outcome != outcome; });
    return runs;
}

std::vector<Run> Cluster::awaitRecords(const QString& job, Outcome outcome, size_t count) {
    std::vector<Run> runs;
    await(QString("%1 %2 records of %3").arg(count).arg(nameOf(outcome), job), [&] {
        runs = records(job, outcome);
        return runs.size() >= count;
    });
    return runs;
}

std::vector<Run> Cluster::running(const QString& job) {
    std::vector<Run> runs;
    for (const store::NodeRecord& node : nodes()) {
        std::ranges::copy_if(runsIn(redis().call({"HVALS", store_.keys().running(node.holder)})),
                             std::back_inserter(runs), [&](const Run& run) { return run.job == job; });
    }
    return runs;
}

Run Cluster::awaitRunning(const QString& job) {
    std::vector<Run> runs;
    await(job + " to run", [&] {
        runs = running(job);
        return !runs.empty();
    });
    return runs.front();
}

std::vector<Run> Cluster::queued(const QString& job) {
    return runsIn(redis().call({"ZRANGE", store_.keys().queue(job), "0", "-1"}));
}

std::vector<store::NodeRecord> Cluster::nodes() {
    const redis::Reply stored = redis().call({"HGETALL", store_.keys().nodes()});
    std::vector<store::NodeRecord> records;
    for (size_t i = 0; i < stored.items.size(); i += 2) {
        if (const auto record = store::parseNode(stored[i].text(), stored[i + 1].bytes)) {
            records.push_back(*record);
        }
    }
    return records;
}

std::optional<store::NodeRecord> Cluster::nodeRecord(const QString& name) {
    for (const store::NodeRecord& node : nodes()) {
        if (node.name == name && !node.replaced) {
            return node;
        }
    }
    return {};
}

void Cluster::awaitHeartbeats(const QStringList& names, Duration span) {
    const Instant until = now() + span;
    for (const QString& name : names) {
        await("a heartbeat of " + name, [&] {
            const auto record = nodeRecord(name);
            return record && record->seenAt >= until;
        });
    }
}

QString Cluster::jobField(const QString& job, const QByteArray& field) {
    return redis().call({"HGET", store_.keys().job(job), field}).text();
}

QByteArray Cluster::output(const QString& runId) {
    const redis::Reply parts = redis().call({"HMGET", store_.keys().output(runId), "head", "tail"});
    QByteArray output = parts[0].bytes + parts[1].bytes;
    for (const redis::Reply& job : redis().call({"SMEMBERS", store_.keys().jobs()}).items) {
        if (output.isEmpty()) {
            const Run run{.id = runId, .job = job.text(), .outcome = Outcome::Succeeded};
            output = blockOn(store::readOutput(&store_, run)).head;
        }
    }
    return output;
}

Instant Cluster::now() {
    const redis::Reply time = redis().call({"TIME"});
    return fromEpochMs(time[0].number() * 1000 + time[1].number() / 1000);
}

Run Cluster::trigger(const QString& job, bool force) {
    return blockOn(operations_.trigger(job, force)).at(0);
}

void Cluster::setCursor(const QString& job, Instant cursor) {
    redis().call({"ZADD", store_.keys().cursors(), QByteArray::number(epochMs(cursor)), job.toUtf8()});
}

} // namespace solocron::test
