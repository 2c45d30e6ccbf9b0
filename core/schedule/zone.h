#pragma once

#include <QString>

#include <vector>

namespace solocron {

/// From `start` until the next period's, local time is UTC plus `offset`. Both are in milliseconds.
struct ZonePeriod {
    qint64 start = 0;
    qint64 offset = 0;
};

struct Zone {
    QString name;
    /// In order. The first starts before 1970, and the last never ends.
    std::vector<ZonePeriod> periods;
};

/// The zone of this IANA name in any letter case, read once and kept for the life of the process.
/// Throws InputError if there is no such zone.
const Zone& loadZone(const QString& name);

/// The zone's IANA name in its proper letter case. Throws InputError if there is no such zone.
QString zoneNamed(const QString& name);

/// The IANA name of the user's zone: that of TZ, or else the machine's.
QString hostZoneName();

/// The machine's own, which its services follow.
QString machineZoneName();

} // namespace solocron
