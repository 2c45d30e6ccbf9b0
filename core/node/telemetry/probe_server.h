#pragma once

#include "base/time.h"

#include <QTcpServer>

#include <functional>

namespace solocron::node {

/// Serves /healthz, /readyz and /metrics from the node's own event loop, so a stuck node fails them.
class ProbeServer {
public:
    struct Answers {
        /// Empty when the node is ready.
        std::function<QString()> whyNotReady;
        std::function<QByteArray()> metrics;
        /// Calls its argument, at once or within a few seconds, when `metrics` has what it needs.
        std::function<void(std::function<void()>)> prepareMetrics;
    };

    /// `address` is host:port, or :port for every interface. Throws InputError, or Error if it is in use.
    ProbeServer(const QString& address, Answers answers);

private:
    struct Response {
        const char* status;
        QByteArray body;
    };

    void serve(QTcpSocket* socket);
    void answer(QTcpSocket* socket);
    Response respond(const QByteArray& method, const QByteArray& path);
    QByteArray metrics();

    Answers answers_;
    QByteArray lastMetrics_;
    /// Making the metrics moves this on by ten times as long as it took.
    BootTime metricsPaidOffAt_;
    QTcpServer server_;
};

} // namespace solocron::node
