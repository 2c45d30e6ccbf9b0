#pragma once

#include "run/runner.h"
#include "support/main/suite.h"

#include <QDir>
#include <QTemporaryDir>

namespace solocron::run {

/// A folder in which commands leave traces.
class Scratch {
public:
    QString path(const QString& name = {}) const { return QDir(folder_.path()).filePath(name); }
    QByteArray read(const QString& name) const;
    void write(const QString& name, const QByteArray& content) const;
    /// Waits for a command to write a process id there.
    pid_t awaitPid(const QString& name) const;

private:
    QTemporaryDir folder_;
};

/// A runner that keeps its results.
class Rig : public Scratch {
public:
    explicit Rig(const LastWill& will = {});

    /// A job that runs the script in the scratch folder.
    Job shell(const QString& script) const;
    QString start(const Job& job, Request request = {});
    QString start(const Callback& callback, const Job& job = {}, Request request = {});
    Result await(const QString& runId);
    Result run(const Job& job, const Request& request = {}) { return await(start(job, request)); }
    QByteArray outputOf(const Job& job) { return run(job).output.head; }

    QMap<QString, Result> results;
    std::optional<Runner> runner;

private:
    int lastId_ = 0;
};

/// Runs the event loop until the condition holds, and throws if it never does.
void waitUntil(const std::function<bool()>& condition);

/// The live guard among the process's children, or 0.
pid_t guardOf(pid_t parent);

} // namespace solocron::run
