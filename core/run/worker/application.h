#pragma once

#include "run/execution.h"
#include "run/worker/channel.h"

#include <QHash>
#include <QJsonArray>

namespace solocron::run {

/// The runs that go on inside another process. It must outlive the Runner that uses it.
class Application {
public:
    Application(Channel& channel, int pid) : channel_(channel), pid_(pid) {}
    Q_DISABLE_COPY_MOVE(Application)

    int pid() const { return pid_; }

    /// Tells the application to start the run, unless it is a resumed one. The result is posted only once the
    /// application has said that the run ended, or has exited.
    std::unique_ptr<Execution> start(const Request& request, Results& results);
    /// Takes `output`, `progress` and `end`, and ignores other messages.
    void take(const QString& type, const QJsonObject& message);
    /// Ends every run as lost, also those that are started later.
    void exited(const QString& reason);

    /// The application may now drop the run's ticket.
    void noteRecorded(const QString& runId) { recorded_ += runId; }
    QJsonArray takeRecorded() { return std::exchange(recorded_, {}); }

private:
    class Call;

    Channel& channel_;
    int pid_;
    /// Those that have not ended.
    QHash<QString, Call*> calls_;
    QString exitReason_;
    QJsonArray recorded_;
};

} // namespace solocron::run
