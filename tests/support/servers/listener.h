#pragma once

#include <QTcpServer>
#include <QTcpSocket>
#include <QThread>

#include <functional>

namespace solocron::test {

/// A listener on a free loopback port with a thread of its own, so that it serves while a test blocks.
class Listener {
public:
    /// `accept` runs on the listener's thread. The socket is deleted with the listener at the latest.
    explicit Listener(std::function<void(QTcpSocket*)> accept);
    ~Listener();
    Q_DISABLE_COPY_MOVE(Listener)

    quint16 port() const { return port_; }
    /// Runs the action on the listener's thread, and waits for it.
    void run(const std::function<void()>& action) const;
    /// Closes every accepted socket. Only on the listener's thread.
    void closeAll();

private:
    QThread thread_;
    QTcpServer* server_ = new QTcpServer;
    quint16 port_ = 0;
};

/// A socket to a loopback port that lives and dies with `client`. It can be written to at once.
QTcpSocket* connectUpstream(QTcpSocket* client, quint16 port);

} // namespace solocron::test
