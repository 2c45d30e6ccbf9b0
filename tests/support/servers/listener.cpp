#include "support/servers/listener.h"

#include "base/thread.h"

#include <QNetworkProxy>

namespace solocron::test {

Listener::Listener(std::function<void(QTcpSocket*)> accept) {
    server_->moveToThread(&thread_);
    QObject::connect(&thread_, &QThread::finished, server_, &QObject::deleteLater);
    QObject::connect(server_, &QTcpServer::newConnection, server_, [this, accept = std::move(accept)] {
        while (QTcpSocket* client = server_->nextPendingConnection()) {
            client->setSocketOption(QAbstractSocket::LowDelayOption, 1);
            QObject::connect(client, &QTcpSocket::disconnected, client, &QObject::deleteLater);
            accept(client);
        }
    });
    thread_.start();
    run([this] {
        server_->listen(QHostAddress::LocalHost);
        port_ = server_->serverPort();
    });
}

Listener::~Listener() {
    run([this] { closeAll(); });
    quitAndJoin(thread_);
}

void Listener::run(const std::function<void()>& action) const {
    QMetaObject::invokeMethod(server_, action, Qt::BlockingQueuedConnection);
}

void Listener::closeAll() {
    for (QTcpSocket* client : server_->findChildren<QTcpSocket*>(Qt::FindDirectChildrenOnly)) {
        client->abort();
    }
}

QTcpSocket* connectUpstream(QTcpSocket* client, quint16 port) {
    auto* upstream = new QTcpSocket(client);
    upstream->setProxy(QNetworkProxy::NoProxy);
    QObject::connect(upstream, &QTcpSocket::connected,
                     [upstream] { upstream->setSocketOption(QAbstractSocket::LowDelayOption, 1); });
    QObject::connect(client, &QTcpSocket::disconnected, upstream, &QTcpSocket::disconnectFromHost);
    upstream->connectToHost(QHostAddress::LocalHost, port);
    return upstream;
}

} // namespace solocron::test
