#include "base/listen_address.h"

#include "base/error.h"
#include "base/log.h"

#include <QTcpServer>
#include <QUrl>

namespace solocron {

void listenOn(QTcpServer& server, const QString& address) {
    const QUrl url("//" + (address.startsWith(':') ? "0.0.0.0" + address : address));
    const QHostAddress host = address.startsWith(':')     ? QHostAddress(QHostAddress::Any)
                              : url.host() == "localhost" ? QHostAddress(QHostAddress::LocalHost)
                                                          : QHostAddress(url.host());
    if (host.isNull() || url.port() < 0 || !url.path().isEmpty()) {
        throw InputError("--listen: \"" + address +
                         "\" is not an address and port, such as 127.0.0.1:9090 or :9090");
    }
    if (!server.listen(host, url.port())) {
        throw Error("--listen: cannot listen on " + address + ": " + server.errorString());
    }
    log::info("listening", {{"port", QString::number(server.serverPort())}});
}

} // namespace solocron
