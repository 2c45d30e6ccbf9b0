#pragma once

#include <QString>

namespace solocron {

/// The zone's IANA name in its proper letter case. Throws InputError if there is no such zone.
QString zoneNamed(const QString& name);

/// The IANA name of this machine's zone.
QString hostZoneName();

} // namespace solocron
