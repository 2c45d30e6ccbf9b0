#pragma once

#include <QProcess>

namespace solocron::bench {

/// The path of a program in this one's folder, unless the name is an absolute path.
QString programBeside(const QString& name);

/// One of our programs, which is stopped with the object and dies with this process.
class Child {
public:
    /// Its output and errors go to the file.
    Child(const QString& program, const QStringList& arguments, QString logFile);
    ~Child();
    Q_DISABLE_COPY_MOVE(Child)

    /// 0 once it has been seen to exit.
    qint64 pid() const { return process_.processId(); }
    const QString& logFile() const { return logFile_; }

    void signal(int number) const;
    /// Whether a node has logged that it is ready. Throws if it has exited.
    bool isReady();
    /// Waits for its exit. Throws, with the start of its log, unless the status is 0.
    void finish();
    void kill();

private:
    bool hasExited();
    QString startOfLog() const;

    QString logFile_;
    QProcess process_;
};

} // namespace solocron::bench
