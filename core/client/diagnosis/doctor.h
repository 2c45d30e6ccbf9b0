#pragma once

#include <QString>

namespace solocron::client {

struct Finding {
    /// A warning weakens a guarantee or needs a look; with a problem, jobs cannot run.
    enum class Level { Ok, Warning, Problem };

    /// version, eviction, memory, persistence, replicas, permissions, writes, scripts, namespace, nodes,
    /// clocks, versions, costs, definitions, jobs, alerts or locks.
    QString check;
    Level level = Level::Ok;
    QString message;
};

QLatin1String nameOf(Finding::Level level);

enum class Role { Viewer, Operator, Node };

/// The ACL SETUSER command for a role in a namespace, without a password. Throws InputError.
QString aclFor(Role role, const QString& space);

} // namespace solocron::client
