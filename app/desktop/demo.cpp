#include "app/desktop/demo.h"

#include "app/desktop/bad_night.h"
#include "base/log.h"
#include "client/watch/watcher.h"
#include "redis/client.h"
#include "redis/local/throwaway_server.h"
#include "ui/models/text/words.h"
#include "ui/session/node_process.h"

#include <QCoreApplication>
#include <QDir>

#include <cstdio>

namespace solocron::desktop {
namespace {

/// Stands in for another program that keeps its locks in the same Redis.
Task<> leaveKey(redis::Client* redis, QByteArrayList arguments) {
    const redis::Command command{.arguments = arguments};
    co_await redis->call(command);
}

class DemoCluster {
public:
    DemoCluster() {
        if (!QDir().mkpath(jobsFolder()) || !QFile::copy(":/demo/jobs.toml", jobsFolder() + "/jobs.toml")) {
            throw Error("cannot write the demo's jobs to " + jobsFolder());
        }
        QFile::setPermissions(jobsFolder() + "/jobs.toml", QFile::ReadOwner | QFile::WriteOwner);
        addNode("web-1", "role=web");
        addNode("web-2", "role=web");
        addNode("db-1", "role=db");
        addNode("batch-1", "role=batch");
        badNight_.emplace(connection(), nodes_.back());
        const QByteArray shedLockValue = "ADDED:" + formatMeasured(wallClock()).toUtf8() + "@java-7";
        spawn(leaveKey(&redis_, {"SET", "job-lock:default:monthlyInvoices", shedLockValue, "EX", "1800"}));
        spawn(leaveKey(&redis_, {"SET", "legacy:cleanupTask", "1"}));
    }

    ~DemoCluster() {
        for (ui::NodeProcess& node : nodes_) {
            node.stop();
        }
    }
    Q_DISABLE_COPY_MOVE(DemoCluster)

    client::Connection connection() const { return {server_.settings(), "demo"}; }
    QString jobsFolder() const { return server_.folder() + "/jobs"; }

private:
    /// With few slots, a node is often full and passes work on, so jobs move between the nodes.
    void addNode(const QString& name, const QString& label) {
        const auto& node = nodes_.emplace_back(
            ui::NodeProcess::Options{.connection = connection(),
                                     .jobPaths = {jobsFolder()},
                                     .logFile = server_.folder() + '/' + name + ".log",
                                     .stopTimeout = 100ms,
                                     .arguments = {"--name", name, "--label", label, "--slots", "4"}});
        QObject::connect(&node, &ui::NodeProcess::failed, &node, [name](const QString& reason) {
            log::error("a node of the demo has ended", {{"node", name}, {"reason", reason}});
        });
    }

    redis::ThrowawayServer server_;
    redis::Client redis_{server_.settings()};
    std::list<ui::NodeProcess> nodes_;
    std::optional<BadNight> badNight_;
};

void printLine(const QString& line) {
    if (std::puts(qUtf8Printable(line.trimmed())) < 0 || std::fflush(stdout) != 0) {
        QCoreApplication::quit();
    }
}

void printRun(const Run& run) {
    const auto length = ui::lengthOf(run, {});
    printLine(QString("%1  %2 %3 %4 %5  %6")
                  .arg(formatScheduled(std::chrono::floor<std::chrono::seconds>(run.scheduledAt)),
                       run.job.leftJustified(20), run.node.leftJustified(7),
                       QString(nameOf(run.outcome)).leftJustified(9),
                       (length ? ui::lengthText(*length) : QString()).rightJustified(7),
                       ui::dotted({ui::circumstanceText(run), ui::reasonText(run)})));
}

} // namespace

ui::Target startDemo() {
    const auto cluster = std::make_shared<DemoCluster>();
    return {.id = ui::demoId,
            .name = "Demo",
            .colour = "#9a5fe0",
            .connection = cluster->connection(),
            .jobsFolder = cluster->jobsFolder(),
            .watchPatterns = {{"job-lock:*"}, {"legacy:*"}},
            .companion = cluster};
}

int printRuns(const ui::Target& target) {
    printLine("There is no display, so here are the runs of the demo's nodes. Ctrl+C ends it.");
    printLine("To look closer: solocron jobs --namespace demo --redis " + target.connection.redis.url);
    const client::Watcher watcher(target.connection);
    QObject::connect(&watcher, &client::Watcher::updated, [](const client::Update& update) {
        for (const Run& run : update.runs) {
            if (client::isFinal(run.outcome)) {
                printRun(run);
            }
        }
    });
    return QCoreApplication::exec();
}

} // namespace solocron::desktop
