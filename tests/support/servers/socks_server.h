#pragma once

#include "support/servers/listener.h"

namespace solocron::test {

/// A SOCKS5 server with no login that brings every connection to one loopback port, whatever host and
/// port were asked for. So a test can name a host that only the proxy "knows".
class SocksServer {
public:
    /// With 0, a connection goes to the port that was asked for, still on loopback.
    explicit SocksServer(quint16 upstreamPort);

    QString url() const { return "socks5://127.0.0.1:" + QString::number(listener_.port()); }
    /// The last CONNECT request, as it came.
    QByteArray lastRequest() const;

private:
    void greet(QTcpSocket* client);
    void relay(QTcpSocket* client);

    quint16 upstreamPort_;
    QByteArray lastRequest_;
    Listener listener_;
};

} // namespace solocron::test
