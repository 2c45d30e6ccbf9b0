#pragma once

#include "job/run.h"

#include <QJsonObject>

namespace solocron {

/// A run as users' programs see it: in `--json` listings and in webhooks.
QJsonObject toJson(const Run& run);
QJsonObject paramsToJson(const Run& run);

} // namespace solocron
