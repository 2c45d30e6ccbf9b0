#pragma once

#include "redis/reply.h"

#include <QHash>

namespace solocron::redis {

/// The fields of a reply to INFO or CLUSTER INFO, such as "redis_version".
QHash<QString, QString> parseInfo(const Reply& reply);

} // namespace solocron::redis
