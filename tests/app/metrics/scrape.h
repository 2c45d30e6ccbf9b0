#pragma once

#include "app/cli/terminal.h"

#include <QRegularExpression>
#include <QTcpSocket>

namespace solocron::test {

inline const NodeSetup listening{.arguments = {"--listen", "127.0.0.1:0"}};

/// One answer to /metrics.
struct Scrape {
    QString text;

    explicit Scrape(const NodeProcess& node) {
        QTcpSocket socket;
        socket.connectToHost("127.0.0.1",
                             QRegularExpression(R"(port=(\d+))").match(node.log()).captured(1).toUShort());
        socket.write("GET /metrics HTTP/1.1\r\nHost: test\r\n\r\n");
        socket.waitForDisconnected(patienceMs);
        text = QString::fromUtf8(socket.readAll()).section("\r\n\r\n", 1);
    }

    /// The value of a series, named without "solocron_" and with ' for "; -1 if it is absent.
    double operator[](QString series) const {
        const QString value =
            text.section("\nsolocron_" + series.replace('\'', '"') + ' ', 1).section('\n', 0, 0);
        return value.isEmpty() ? -1 : value.toDouble();
    }
};

} // namespace solocron::test
