#include "tests/bench/dashboard/load.h"

#include "client/console.h"

#include <QEventLoop>
#include <QTimer>

#include <sched.h>

namespace solocron::bench {
namespace {

constexpr std::array nodeNames{"node-1", "node-2", "node-3"};

bool isPublished(client::Console& console, int jobs) {
    const auto hasAll = [jobs](const client::NodeStatus& node) { return node.jobs.size() == jobs; };
    return std::ranges::count_if(blockOn(console.nodes()), hasAll) == std::ssize(nodeNames) &&
           std::ssize(blockOn(console.jobs())) == jobs;
}

/// `spread` is in whole seconds, so each second's runs start together, as those of cron jobs do.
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

/// While it exists, new processes are kept to one core. Real nodes are on other machines, where a
/// hundred commands at once do not take the processor from the window.
class OneCoreForChildren {
public:
    OneCoreForChildren() {
        sched_getaffinity(0, sizeof all_, &all_);
        cpu_set_t one{};
        CPU_SET(sched_getcpu(), &one);
        sched_setaffinity(0, sizeof one, &one);
    }
    ~OneCoreForChildren() { sched_setaffinity(0, sizeof all_, &all_); }
    Q_DISABLE_COPY_MOVE(OneCoreForChildren)

private:
    cpu_set_t all_{};
};

} // namespace

Load::Load(int jobs) {
    writeJobs(folder() + "/jobs.toml", jobs);
    for (const OneCoreForChildren confined; const char* name : nodeNames) {
        nodes_.emplace_back(
            ui::NodeProcess::Options{.connection = connection(),
                                     .jobPaths = {folder() + "/jobs.toml"},
                                     .logFile = folder() + '/' + name + ".log",
                                     .stopTimeout = 100ms,
                                     .arguments = {"--name", name, "--log-level", "warning"}});
    }
    client::Console console(connection());

    for (const BootTime deadline = BootClock::now() + 15s; !isPublished(console, jobs); runEventsFor(200ms)) {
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

void Load::quieten() const {
    client::Console console(connection());
    for (const char* name : nodeNames) {
        blockOn(console.setDrained(name, true));
    }
}

void runEventsFor(Duration length) {
    QEventLoop loop;
    QTimer::singleShot(length, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

} // namespace solocron::bench
