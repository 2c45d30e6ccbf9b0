#include "run/worker/ticket.h"

#include "base/error.h"

namespace solocron::run {

QString ticketOf(const QByteArray& memento, BootTime startedAt) {
    return QString::number(startedAt.time_since_epoch().count()) + ' ' + QString::fromUtf8(memento);
}

Resumption readTicket(const QString& ticket) {
    const BootTime startedAt{BootClock::duration(ticket.section(' ', 0, 0).toLongLong())};
    if (startedAt <= BootTime() || startedAt > BootClock::now()) {
        throw InputError("hello: resume has a ticket that no node on this machine gave");
    }
    return {.memento = ticket.section(' ', 1).toUtf8(), .startedAt = startedAt};
}

} // namespace solocron::run
