#include "base/log.h"
#include "base/shortage.h"
#include "base/signal_watcher.h"
#include "cli/shared/arguments.h"
#include "cli/shared/commands.h"
#include "node/membership/job_watcher.h"
#include "node/node.h"
#include "node/worker/worker_program.h"
#include "run/cost/cgroup.h"
#include "run/process/init.h"
#include "run/process/process.h"
#include "run/room.h"
#include "schedule/duration.h"

#include <QEventLoop>

#include <unistd.h>

#include <csignal>

namespace solocron::cli {
namespace {

struct NodeFlags {
    client::Connection connection;
    QStringList jobs;
    QStringList labels;
    std::optional<int> slots;
    std::optional<int> minReplicas;
    QString historyLimit;
    QString cgroup;
    QString logFormat = "text";
    QString logLevel;
    bool isWorker = false;
    std::optional<int> workerDescriptor;
    node::Options options;
};

TextMap nodeLabels(const QStringList& pairs) {
    TextMap labels;
    for (const QString& pair : pairs) {
        const QString name = pair.section('=', 0, 0).trimmed();
        if (name.isEmpty() || !pair.contains('=') || labels.contains(name)) {
            throw InputError("--label: \"" + pair + "\" must be name=value, and each name can be given once");
        }
        labels.insert(name, pair.section('=', 1).trimmed());
    }
    return labels;
}

qint64 historyLimitOf(const QString& text) {
    try {
        const qint64 bytes = parseSize(text);
        if (bytes < 1 << 20) {
            throw InputError("it must be at least 1MiB");
        }
        return bytes;
    } catch (const InputError& error) {
        throw InputError("--history-limit: " + error.message());
    }
}

/// The one that was named, or else the one that systemd has delegated. Empty if commands are to be sampled.
QString occupiedCgroup(const QString& named) {
    if (named.toLower() == "none") {
        return {};
    }
    QString folder = named.isEmpty() ? run::delegatedCgroup() : named;
    try {
        if (!folder.isEmpty()) {
            run::occupyCgroup(folder);
        }
        return folder;
    } catch (const Error& error) {
        if (!named.isEmpty()) {
            throw InputError("--cgroup: " + error.message());
        }
        log::info("commands will be sampled, since the node's cgroup cannot be used",
                  {{"cause", error.message()}});
        return {};
    }
}

node::Options nodeOptions(const NodeFlags& flags, const client::Connection& connection) {
    node::Options options = flags.options;
    options.redis = connection.redis;
    options.space = connection.space;
    options.labels = nodeLabels(flags.labels);
    options.slots = flags.slots.value_or(options.slots);
    options.minReplicas = flags.minReplicas.value_or(0);
    if (!flags.historyLimit.isEmpty()) {
        options.historyLimit = historyLimitOf(flags.historyLimit);
    }
    options.cgroup = occupiedCgroup(flags.cgroup);
    return options;
}

void warnIfDescriptorsLimit(int slots) {
    const qint64 commands = run::descriptorsForRuns() / run::descriptorsPerCommand;
    const qint64 requests = run::descriptorsForRuns() / run::descriptorsPerRequest;
    if (requests < slots) {
        log::warning(
            QString("the limit of %1 open files allows %2 of the %3 slots for commands, or %4 for HTTP "
                    "requests; further runs wait for room. Raise the hard limit (ulimit -Hn, "
                    "LimitNOFILE), or lower --slots")
                .arg(descriptorLimit())
                .arg(std::min<qint64>(commands, slots))
                .arg(slots)
                .arg(requests));
    }
}

/// A node, from the first load of its job files until it has stopped.
class NodeProgram {
public:
    NodeProgram(node::Options options, const QStringList& paths)
        : options_(std::move(options)),
          signals_({SIGTERM, SIGINT, SIGHUP}, std::bind_front(&NodeProgram::obey, this)),
          files_(paths, {std::bind_front(&NodeProgram::setJobs, this),
                         std::bind_front(&NodeProgram::rejectJobs, this)}) {}

    /// Throws what kept the node from starting, or made it stop.
    void run() {
        loop_.exec();
        if (refusal_) {
            std::rethrow_exception(refusal_);
        }
        log::info("stopped");
    }

private:
    void obey(int signal) {
        if (signal == SIGHUP) {
            files_.reload();
        } else {
            node_ ? node_->stop() : loop_.quit();
        }
    }

    void setJobs(const JobSet& set) {
        if (node_) {
            node_->setJobs(set.jobs);
        } else {
            node_.emplace(options_, set.jobs, node::Node::Callbacks(),
                          std::bind_front(&NodeProgram::end, this));
            warnIfDescriptorsLimit(options_.slots);
        }
        node_->setClusterTargets(set.clusterNotify);
    }

    void rejectJobs(const std::exception_ptr& error, const QString& message) {
        node_ ? node_->rejectReload(message) : end(error);
    }

    void end(std::exception_ptr refusal) {
        refusal_ = std::move(refusal);
        loop_.quit();
    }

    node::Options options_;
    QEventLoop loop_;
    std::exception_ptr refusal_;
    SignalWatcher signals_;
    node::JobWatcher files_;
    std::optional<node::Node> node_;
};

void runNode(const NodeFlags& flags) {
    if (flags.jobs.isEmpty()) {
        throw CLI::RequiredError("--jobs");
    }
    run::becomeInitIfFirstProcess();
    // A limit of file sizes is then an error of one write. Commands get the default again.
    std::signal(SIGXFSZ, SIG_IGN);
    log::configure({.threshold = flags.logLevel == "warning" ? log::Level::Warning : log::Level::Info,
                    .format = flags.logFormat == "json" ? log::Format::Json : log::Format::Text});
    qInstallMessageHandler(log::qtMessage);
    const log::Background background;
    const node::Options options = nodeOptions(flags, requireConnection(flags.connection));
    // Runs raise the soft limit when they need to, but a low one may not even hold the node.
    run::allowDescriptors(512);
    NodeProgram(options, flags.jobs).run();
}

/// Those that an application may also give in its hello.
void addNodeOptions(CLI::App& command, NodeFlags& flags) {
    addText(command, "--name", flags.options.name, "This node's name (default: the host's)");
    addTexts(command, "--label", flags.labels, "A label that jobs can ask for")->type_name("NAME=VALUE");
    addNumber(command, "--slots", flags.slots, 1, 10'000, "How many runs may go at once (default: 256)");
    addDuration(command, "--stop-timeout", flags.options.stopTimeout,
                "After SIGTERM, cancel the runs that are still going this much later (default: never)");
    addNumber(command, "--min-replicas", flags.minReplicas, 0, 100,
              "Start a run only once this many replicas have its claim");
    addText(command, "--history-limit", flags.historyLimit,
            "The most that the namespace keeps of records and output (default: 1GiB)")
        ->type_name("SIZE");
    addText(command, "--listen", flags.options.listen, "Serve /healthz, /readyz and /metrics")
        ->type_name("[HOST]:PORT");
    addChoice(command, "--log-format", flags.logFormat, {"text", "json"},
              "The form of log lines (default: text)");
    addChoice(command, "--log-level", flags.logLevel, {"info", "warning"},
              "With warning, good runs are not logged (default: info)");
    addConnectionOptions(command, flags.connection);
}

node::Options workerOptions(NodeFlags flags, const QStringList& arguments) {
    CLI::App parser;
    parser.set_help_flag();
    addNodeOptions(parser, flags);
    Words words;
    std::transform(arguments.rbegin(), arguments.rend(), std::back_inserter(words),
                   std::mem_fn(&QString::toStdString));
    try {
        parser.parse(words);
    } catch (const CLI::ParseError& error) {
        const Words extras = parser.remaining();
        throw InputError(extras.empty() ? QString(error.what())
                                        : "a worker has no option " + harmless(extras.front()));
    }
    log::configure({.threshold = flags.logLevel == "info" ? log::Level::Info : log::Level::Warning,
                    .format = log::Format::Json});
    flags.cgroup = "none";
    return nodeOptions(flags, requireConnection(flags.connection, "set url in the application"));
}

void runWorker(const NodeFlags& flags) {
    // A terminal or a service manager signals the application too, which then says when to stop.
    setsid();
    for (const int ignored : {SIGTERM, SIGINT, SIGHUP, SIGPIPE, SIGXFSZ}) {
        std::signal(ignored, SIG_IGN);
    }
    log::configure({.threshold = log::Level::Warning, .format = log::Format::Json});
    qInstallMessageHandler(log::qtMessage);
    const log::Background background;
    run::allowDescriptors(512);
    throw Exit{node::serveApplication(flags.workerDescriptor.value_or(STDIN_FILENO),
                                      flags.workerDescriptor.value_or(STDOUT_FILENO),
                                      std::bind_front(workerOptions, flags))};
}

constexpr const char* nodeDetails =
    R"(It exits with 2 for wrong settings or job files at start, with 3 if Redis denies it at start, and with 1 if the namespace has a newer format. A pipe given to --jobs is read only at start. A new node waits while a live one has its name; on the same machine it needs another --listen port.

A cgroup takes version 2 with the memory controller, and Linux 5.19 or later. In a systemd unit of your own, copy the Delegate and ExecStopPost lines of solocron.service. With --cgroup, the node must be allowed to write to the folder and to move itself in, and no other process may be there. If it cannot use that folder, it exits with 2; if it cannot use one that systemd delegates, it logs why and samples /proc. In a cgroup, a command with a memory_limit gets no swap, and peak memory includes cached files.)";

void addNodeCommand(CLI::App& app) {
    const auto flags = std::make_shared<NodeFlags>();
    CLI::App& command = addCommand(app, "node", "Run jobs, sharing their firings with the other nodes",
                                   "solocron node --redis redis://10.0.0.5 --jobs /etc/solocron/jobs\n"
                                   "solocron node --redis local --jobs jobs.toml --label role=db");
    addDetails(command, nodeDetails);
    CLI::Option* jobs = addTexts(command, "--jobs", flags->jobs,
                                 "Job files, or folders of them; reloaded on change and on SIGHUP")
                            ->type_name("PATH");
    addNodeOptions(command, *flags);
    addText(command, "--cgroup", flags->cgroup,
            "A cgroup to measure and limit commands in, or none (default: one that systemd delegates)")
        ->type_name("FOLDER");
    addFlag(command, "--worker", flags->isWorker,
            "Run the functions of the application that started this node, in place of --jobs")
        ->excludes(jobs);
    addNumber(command, "--worker-fd", flags->workerDescriptor, 3, 1 << 20,
              "As --worker, on this inherited socket and not on standard input and output")
        ->excludes(jobs);
    command.callback(
        [flags] { flags->isWorker || flags->workerDescriptor ? runWorker(*flags) : runNode(*flags); });
}

const Registration nodeCommand(Topic::Running, addNodeCommand);

} // namespace
} // namespace solocron::cli
