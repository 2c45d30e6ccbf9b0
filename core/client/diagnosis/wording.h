#pragma once

#include "base/error.h"
#include "job/job.h"

namespace solocron::client {

/// To two units at most: "850ms", "4.2s", "3m20s", "2d5h".
QString roughly(Duration length);

/// "3m20s ago", "in 4h" or "just now".
QString relative(Instant instant, Instant now);

/// "2027-01-15T09:00:00Z".
QString wholeSecond(Instant instant);

/// "2027-01-15T09:00:00Z (3m20s ago)".
QString moment(Instant instant, Instant now);

/// "1 run", "3 runs".
QString counted(qint64 count, const QString& noun);

/// "a", "a and b", "a, b, c and 7 more".
QString listed(const QStringList& items, int most = 3);

/// "role=db,zone=a".
QString labelsText(const TextMap& labels);

/// With a capital letter and a full stop.
QString sentence(QString clause);

/// Empty if none is near.
QString nearestName(const QString& name, const QStringList& known);

/// Says that there is no such job or node, and which of the `known` names is nearest.
InputError unknownName(const QString& kind, const QString& name, const QStringList& known);

} // namespace solocron::client
