#pragma once

#include "base/error.h"
#include "job/files/job_file.h"
#include "run/worker/ticket.h"

#include <QHash>

namespace solocron::run {

inline constexpr int workerProtocol = 1;

/// A fault in one job of a hello.
class JobError : public InputError {
public:
    JobError(QString job, const QString& message) : InputError(message), job_(std::move(job)) {}
    const QString& job() const { return job_; }

private:
    QString job_;
};

/// An application's first message; see sdk/worker-protocol.md.
struct Hello {
    int pid = 0;
    QStringList arguments;
    QString password;
    QString sentinelPassword;
    QString application;
    JobSet jobs;
    QHash<QString, Duration> initialDelays;
    QString session;
    std::vector<Resumption> resumed;
};

/// Throws InputError, or JobError.
Hello readHello(const QJsonObject& message);

} // namespace solocron::run
