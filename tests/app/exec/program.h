#pragma once

#include "support/cluster/cluster.h"

#include <QProcess>

namespace solocron::test {

/// A process that knows the cluster's Redis, and its folder as $DIR. It is killed with the object.
class Program {
public:
    /// `prepare` runs in the child, before the program.
    Program(Cluster& cluster, const QString& path, const QStringList& arguments,
            const std::function<void()>& prepare = {});
    ~Program();
    Q_DISABLE_COPY_MOVE(Program)

    QProcess& process() { return process_; }
    void signal(int number) const;
    /// Waits for a whole line of standard output, and gives it without its end.
    QByteArray line();
    /// Closes its input, waits, and gives its exit status; -1 if a signal killed it.
    int finish();
    QByteArray output() { return process_.readAllStandardOutput(); }
    QByteArray errors() { return process_.readAllStandardError(); }

private:
    QProcess process_;
};

/// `solocron exec` with the options, which are split at spaces, and the command.
Program startExec(Cluster& cluster, const QString& options, const QStringList& command,
                  const std::function<void()>& prepare = {});

QStringList shell(const QString& script);

/// Neither gone nor a zombie.
bool isRunning(const QByteArray& pid);

} // namespace solocron::test
