#pragma once

#include "run/runner.h"

/// A ticket is what an application keeps for a run, so that the next node can take the run over.
namespace solocron::run {

QString ticketOf(const QByteArray& memento, BootTime startedAt);

/// Fills in the memento and the start. Throws InputError.
Resumption readTicket(const QString& ticket);

} // namespace solocron::run
