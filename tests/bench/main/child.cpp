#include "bench/main/child.h"

#include "base/error.h"
#include "bench/main/timing.h"

#include <QDir>

#include <csignal>
#include <sys/prctl.h>
#include <unistd.h>

namespace solocron::bench {

QString programBeside(const QString& name) {
    return QFileInfo(QFile::symLinkTarget("/proc/self/exe")).dir().filePath(name);
}

Child::Child(const QString& program, const QStringList& arguments, QString logFile)
    : logFile_(std::move(logFile)) {
    process_.setStandardInputFile(QProcess::nullDevice());
    process_.setProcessChannelMode(QProcess::MergedChannels);
    process_.setStandardOutputFile(logFile_);
    process_.setChildProcessModifier([] {
        setpgid(0, 0); // Ctrl-C is for the benchmark, which stops its children in order.
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    });
    process_.start(programBeside(program), arguments);
    if (!process_.waitForStarted()) {
        throw Error("cannot start " + process_.program() + ": " + process_.errorString());
    }
}

Child::~Child() {
    signal(SIGTERM);
    if (pid() > 0 && !process_.waitForFinished(10'000)) {
        kill();
    }
}

void Child::signal(int number) const {
    if (pid() > 0) {
        ::kill(pid_t(pid()), number);
    }
}

bool Child::isReady() {
    if (hasExited()) {
        throw Error("a node has exited: " + startOfLog());
    }
    return startOfLog().contains("ready to claim firings");
}

void Child::finish() {
    waitFor(process_.program() + " to exit", [this] { return hasExited(); });
    if (process_.exitStatus() != QProcess::NormalExit || process_.exitCode() != 0) {
        throw Error(process_.program() + " has failed: " + startOfLog());
    }
}

void Child::kill() {
    process_.kill();
    process_.waitForFinished();
}

bool Child::hasExited() {
    return pid() == 0 || process_.waitForFinished(1);
}

QString Child::startOfLog() const {
    QFile log(logFile_);
    return log.open(QIODevice::ReadOnly) ? log.read(4 << 20) : QByteArray();
}

} // namespace solocron::bench
