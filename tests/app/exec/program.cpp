#include "app/exec/program.h"

#include "support/main/paths.h"

#include <QFile>

#include <csignal>
#include <sys/prctl.h>

namespace solocron::test {

Program::Program(Cluster& cluster, const QString& path, const QStringList& arguments,
                 const std::function<void()>& prepare) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("SOLOCRON_REDIS_URL", cluster.url());
    environment.insert("DIR", cluster.path("."));
    process_.setProcessEnvironment(environment);
    process_.setChildProcessModifier([prepare] {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        // A test that a script starts in the background inherits them as ignored.
        for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTSTP}) {
            std::signal(number, SIG_DFL);
        }
        if (prepare) {
            prepare();
        }
    });
    process_.start(path, arguments);
    if (!process_.waitForStarted()) {
        throw Error("cannot start " + path + ": " + process_.errorString());
    }
}

Program::~Program() {
    process_.kill();
    process_.waitForFinished();
}

void Program::signal(int number) const {
    if (process_.processId() > 0) {
        kill(pid_t(process_.processId()), number);
    }
}

QByteArray Program::line() {
    await("a line of output", [this] { return process_.canReadLine(); });
    return process_.readLine().trimmed();
}

int Program::finish() {
    process_.closeWriteChannel();
    await("the program to exit", [this] { return process_.state() == QProcess::NotRunning; });
    return process_.exitStatus() == QProcess::NormalExit ? process_.exitCode() : -1;
}

Program startExec(Cluster& cluster, const QString& options, const QStringList& command,
                  const std::function<void()>& prepare) {
    return {cluster, programPath("solocron"), ("exec " + options + " --").split(' ') + command, prepare};
}

QStringList shell(const QString& script) {
    return {"sh", "-c", script};
}

bool isRunning(const QByteArray& pid) {
    QFile status("/proc/" + pid + "/status");
    const QByteArray text = status.open(QIODevice::ReadOnly) ? status.readAll() : "";
    return !text.isEmpty() && !text.contains("State:\tZ") && !text.contains("State:\tX");
}

} // namespace solocron::test
