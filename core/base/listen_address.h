#pragma once

#include <QString>

class QTcpServer;

namespace solocron {

/// Listens where --listen says: host:port, or :port for every interface. Logs the port, since 0 picks a free
/// one. Throws InputError, or Error if the address is in use.
void listenOn(QTcpServer& server, const QString& address);

} // namespace solocron
