#pragma once

#include "client/connection.h"

#include <QFile>
#include <QProcess>

#include <list>

namespace solocron::ui {

/// A child `solocron node`. It shares no pipe with this process, so it never waits for the window, and
/// it is told to stop when this process ends, however that happens.
class NodeProcess : public QObject {
    Q_OBJECT

public:
    struct Options {
        client::Connection connection;
        QStringList jobPaths;
        QString logFile;
        /// How long its runs may take to finish once it is told to stop.
        Duration stopTimeout = 10s;
        /// Further arguments, such as --name.
        QStringList arguments;
    };

    /// Call it from the main thread. Throws Error if the program is not found.
    explicit NodeProcess(const Options& options);
    /// Waits until the node has stopped.
    ~NodeProcess() override;

    /// Returns at once. `gone` follows.
    void stop();
    /// As a crash would. `gone` follows, and `failed` does not.
    void kill();
    bool isRunning() const { return process_.state() != QProcess::NotRunning; }

Q_SIGNALS:
    /// It ended without being told to. The reason is the last that it logged.
    void failed(const QString& reason);
    void gone();

private:
    QStringList connectionArguments(const client::Connection& connection);
    QString fileHolding(const QString& password);
    void reportEnd();

    Options options_;
    std::list<QFile> passwordFiles_;
    QProcess process_;
    bool stopping_ = false;
};

/// The solocron program beside this one, else on the PATH. Throws Error.
QString commandLineProgram();

} // namespace solocron::ui
