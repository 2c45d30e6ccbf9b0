#include "support/servers/socks_server.h"

#include <QtEndian>

namespace solocron::test {
namespace {

/// A client waits for the answer to each short message, so on loopback one read is one message.
void onNextMessage(QTcpSocket* client, std::function<void()> action) {
    QObject::connect(client, &QTcpSocket::readyRead, client, std::move(action), Qt::SingleShotConnection);
}

void forwardAll(QTcpSocket* from, QTcpSocket* to) {
    QObject::connect(from, &QTcpSocket::readyRead, to, [=] { to->write(from->readAll()); });
}

} // namespace

SocksServer::SocksServer(quint16 upstreamPort)
    : upstreamPort_(upstreamPort),
      listener_([this](QTcpSocket* client) { onNextMessage(client, [=, this] { greet(client); }); }) {}

QByteArray SocksServer::lastRequest() const {
    QByteArray request;
    listener_.run([&] { request = lastRequest_; });
    return request;
}

void SocksServer::greet(QTcpSocket* client) {
    client->readAll();
    client->write(QByteArray::fromHex("0500"));
    onNextMessage(client, [=, this] { relay(client); });
}

void SocksServer::relay(QTcpSocket* client) {
    lastRequest_ = client->readAll();
    client->write(QByteArray::fromHex("05000001 7f000001 0000"));
    const auto askedPort = qFromBigEndian<quint16>(lastRequest_.right(2).constData());
    QTcpSocket* upstream = connectUpstream(client, upstreamPort_ == 0 ? askedPort : upstreamPort_);
    forwardAll(client, upstream);
    forwardAll(upstream, client);
    QObject::connect(upstream, &QTcpSocket::errorOccurred, client, &QTcpSocket::disconnectFromHost);
}

} // namespace solocron::test
