#include "node/telemetry/probe_server.h"

#include "base/listen_address.h"
#include "base/shortage.h"

#include <QPointer>
#include <QTcpSocket>
#include <QTimer>

#include <algorithm>

namespace solocron::node {
namespace {

constexpr qint64 longestProbeRequest = 16 * 1024;
constexpr int probesAcceptedATurn = 4;

qint64 mostProbeConnections() {
    return std::clamp<qint64>(descriptorLimit() / 16, 2 * probesAcceptedATurn, 64);
}

QByteArray probeHeader(const char* status, const QByteArray& body) {
    return QByteArray("HTTP/1.1 ") + status +
           "\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\nConnection: "
           "close\r\nContent-Length: " +
           QByteArray::number(body.size()) + "\r\n\r\n";
}

} // namespace

ProbeServer::ProbeServer(const QString& address, Answers answers) : answers_(std::move(answers)) {
    listenOn(server_, address);
    const auto servePending = [this] {
        while (QTcpSocket* socket = server_.nextPendingConnection()) {
            serve(socket);
        }
    };
    // Queued, because Qt accepts for as long as connections are taken from it, and a flood would never end.
    server_.setMaxPendingConnections(probesAcceptedATurn);
    QObject::connect(&server_, &QTcpServer::newConnection, &server_, servePending, Qt::QueuedConnection);
    // Out of descriptors, Qt stops accepting for good.
    QObject::connect(&server_, &QTcpServer::acceptError,
                     [this] { QTimer::singleShot(250ms, &server_, &QTcpServer::resumeAccepting); });
}

void ProbeServer::serve(QTcpSocket* socket) {
    // Runs need the descriptors more than idle connections do.
    const QList<QTcpSocket*> open = server_.findChildren<QTcpSocket*>();
    if (open.size() > mostProbeConnections()) {
        delete open.first();
    }
    socket->setReadBufferSize(longestProbeRequest);
    QTimer::singleShot(10s, socket, &QObject::deleteLater);
    QObject::connect(socket, &QTcpSocket::disconnected, socket, &QObject::deleteLater);
    QObject::connect(socket, &QTcpSocket::readyRead, socket, [this, socket] { answer(socket); });
    answer(socket);
}

void ProbeServer::answer(QTcpSocket* socket) {
    const QByteArray request = socket->peek(longestProbeRequest);
    const bool isWhole = request.contains("\r\n\r\n") || request.size() == longestProbeRequest;
    if (!isWhole || socket->state() != QTcpSocket::ConnectedState) {
        return;
    }
    QObject::disconnect(socket, &QTcpSocket::readyRead, socket, nullptr);
    const QByteArrayList words = socket->readAll().split('\r').first().split(' ');
    const QByteArray path = words.value(1).split('?').value(0);
    const auto send = [this, client = QPointer(socket), method = words.first(), path] {
        if (client) {
            const auto [status, body] = respond(method, path);
            client->write(probeHeader(status, body));
            client->write(method == "HEAD" ? QByteArray() : body);
            client->disconnectFromHost();
        }
    };
    path == "/metrics" ? answers_.prepareMetrics(send) : send();
}

/// Clients that ask faster than a tenth of the event loop can answer get the last text again.
QByteArray ProbeServer::metrics() {
    if (const BootTime begun = BootClock::now(); metricsPaidOffAt_ < begun + 2s) {
        lastMetrics_ = answers_.metrics();
        metricsPaidOffAt_ = std::max(metricsPaidOffAt_, begun) + 10 * (BootClock::now() - begun);
    }
    return lastMetrics_;
}

ProbeServer::Response ProbeServer::respond(const QByteArray& method, const QByteArray& path) {
    if (method != "GET" && method != "HEAD") {
        return {"405 Method Not Allowed\r\nAllow: GET, HEAD", "use GET\n"};
    }
    if (path == "/healthz") {
        return {"200 OK", "ok\n"};
    }
    if (path == "/readyz") {
        const QString why = answers_.whyNotReady();
        return why.isEmpty() ? Response{"200 OK", "ok\n"}
                             : Response{"503 Service Unavailable", why.toUtf8() + '\n'};
    }
    if (path == "/metrics") {
        return {"200 OK", metrics()};
    }
    return {"404 Not Found", "try /healthz, /readyz or /metrics\n"};
}

} // namespace solocron::node
