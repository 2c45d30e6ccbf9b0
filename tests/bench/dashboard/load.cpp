#include "tests/bench/dashboard/load.h"

#include "client/console.h"

#include <QEventLoop>
#include <QTimer>

namespace solocron::bench {
namespace {

void writeJobs(const QString& path, int jobs) {
    QString toml =
        QString("[defaults]\nschedule = \"@every %1s\"\nspread = \"%1s\"\n").arg(std::max(1, jobs / 100));
    for (int job = 0; job < jobs; ++job) {
        toml +=
            QString::asprintf("[jobs.job-%05d]\ncommand = [\"%s\"]\n", job, job % 50 == 7 ? "false" : "date");
    }
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(toml.toUtf8()) < 0) {
        throw Error("cannot write " + path);
    }
}

} // namespace

Load::Load(int jobs) {
    writeJobs(folder() + "/jobs.toml", jobs);
    for (const char* name : {"node-1", "node-2", "node-3"}) {
        nodes_.emplace_back(
            ui::NodeProcess::Options{.connection = connection(),
                                     .jobPaths = {folder() + "/jobs.toml"},
                                     .logFile = folder() + '/' + name + ".log",
                                     .stopTimeout = 100ms,
                                     .arguments = {"--name", name, "--log-level", "warning"}});
    }
    client::Console console(connection());
    const auto ready = [jobs](const client::NodeStatus& node) { return node.jobs.size() == jobs; };
    for (const BootTime deadline = BootClock::now() + 15s;
         std::ranges::count_if(blockOn(console.nodes()), ready) < 3; runEventsFor(200ms)) {
        if (BootClock::now() > deadline) {
            throw Error("the nodes did not publish their jobs within 15 s");
        }
    }
}

Load::~Load() {
    for (ui::NodeProcess& node : nodes_) {
        node.stop();
    }
}

void Load::pauseEverything() const {
    client::Console console(connection());
    blockOn(console.pause({client::everyJob}, {}, "measuring a quiet cluster"));
}

void runEventsFor(Duration length) {
    QEventLoop loop;
    QTimer::singleShot(length, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

} // namespace solocron::bench
