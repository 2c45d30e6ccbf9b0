#include "ui/session/node_process.h"

#include "schedule/duration.h"
#include "ui/session/saved_connection.h"

#include <QCoreApplication>
#include <QStandardPaths>

#include <csignal>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace solocron::ui {
namespace {

/// Runs in the child, before the node does.
void tieToParent(pid_t parent) {
    setsid();
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) {
        _exit(1);
    }
}

QString lastLineOf(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly) || !file.seek(std::max<qint64>(0, file.size() - 2000))) {
        return {};
    }
    return QString::fromUtf8(file.readAll()).trimmed().section('\n', -1);
}

} // namespace

QString commandLineProgram() {
    QString path = QStandardPaths::findExecutable("solocron", {QCoreApplication::applicationDirPath()});
    path = path.isEmpty() ? QStandardPaths::findExecutable("solocron") : path;
    if (path.isEmpty()) {
        throw Error("The solocron program, which runs jobs, is neither beside this one nor on the PATH.");
    }
    return path;
}

NodeProcess::NodeProcess(const Options& options) : options_(options) {
    QStringList arguments{"node", "--stop-timeout", formatDuration(options.stopTimeout)};
    for (const QString& path : options.jobPaths) {
        arguments << "--jobs" << path;
    }
    arguments += connectionArguments(options.connection) + options.arguments;
    auto environment = QProcessEnvironment::systemEnvironment();
    environment.insert("SOLOCRON_REDIS_URL", options.connection.redis.url);
    process_.setProcessEnvironment(environment);
    process_.setProcessChannelMode(QProcess::MergedChannels);
    process_.setStandardInputFile(QProcess::nullDevice());
    process_.setStandardOutputFile(options.logFile);
    process_.setChildProcessModifier([parent = getpid()] { tieToParent(parent); });
    connect(&process_, &QProcess::stateChanged, this, &NodeProcess::reportEnd, Qt::QueuedConnection);
    process_.start(commandLineProgram(), arguments);
}

NodeProcess::~NodeProcess() {
    stop();
    if (isRunning() && !process_.waitForFinished(int((options_.stopTimeout + 3s).count()))) {
        process_.kill();
        process_.waitForFinished();
    }
}

void NodeProcess::stop() {
    if (!std::exchange(stopping_, true)) {
        process_.terminate();
    }
}

void NodeProcess::kill() {
    stopping_ = true;
    process_.kill();
}

QStringList NodeProcess::connectionArguments(const client::Connection& connection) {
    const client::Settings& redis = connection.redis;
    if (QString proxy = redis.proxy; !takePassword(proxy).isEmpty()) {
        throw Error("A node started from here would show the proxy's password on its command line. "
                    "Start solocron node yourself, with the proxy in its config.toml.");
    }
    const std::pair<const char*, QString> options[] = {
        {"--namespace", connection.space.isEmpty() ? "default" : connection.space},
        {"--password-file", redis.password.isEmpty() ? redis.passwordFile : fileHolding(redis.password)},
        {"--sentinel-password-file",
         redis.sentinelPassword.isEmpty() ? redis.sentinelPasswordFile : fileHolding(redis.sentinelPassword)},
        {"--tls-ca", redis.tlsCa},
        {"--tls-cert", redis.tlsCert},
        {"--tls-key", redis.tlsKey},
        {"--tls-server-name", redis.tlsServerName},
        {"--proxy", redis.proxy}};
    QStringList arguments;
    for (const auto& [option, value] : options) {
        if (!value.isEmpty()) {
            arguments << option << value;
        }
    }
    return arguments;
}

/// A file in this process's memory: only its user can open it, and it goes when the process does.
QString NodeProcess::fileHolding(const QString& password) {
    QFile& file = passwordFiles_.emplace_back();
    const int descriptor = memfd_create("password", MFD_CLOEXEC);
    if (!file.open(descriptor, QIODevice::WriteOnly, QFile::AutoCloseHandle) ||
        file.write(password.toUtf8()) < 0 || !file.flush()) {
        throw Error("Cannot hand the password to the node: " + file.errorString());
    }
    return QString("/proc/%1/fd/%2").arg(getpid()).arg(descriptor);
}

void NodeProcess::reportEnd() {
    if (isRunning()) {
        return;
    }
    process_.disconnect(this);
    if (!std::exchange(stopping_, true)) {
        const bool spoke = process_.error() == QProcess::UnknownError;
        Q_EMIT failed(spoke ? lastLineOf(options_.logFile) : process_.errorString());
    }
    Q_EMIT gone();
}

} // namespace solocron::ui
