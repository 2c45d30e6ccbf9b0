#pragma once

#include "base/time.h"

#include <QJsonObject>

#include <optional>
#include <vector>

namespace solocron::client {

/// A key whose value differs between two definitions. A value is undefined where the key was not set.
struct KeyChange {
    /// As "timeout", or "lock.ttl" within a table.
    QString key;
    QJsonValue from;
    QJsonValue to;
};

/// A definition that is, or was, in force.
struct Definition {
    QString job;
    QString digest;
    /// As written, less those that never reach Redis.
    QJsonObject keys;
    /// Whether it has such hidden keys. This, `since` and `node` are unknown if a node of release 0.1 put it
    /// in force.
    std::optional<bool> hasHiddenKeys;
    std::optional<Instant> since;
    /// The node that put it in force.
    QString node;
    /// Nothing for the one in force, or if it is unknown.
    std::optional<Instant> until;
    bool isInForce = false;

    /// Against the definition before it. Nothing for the oldest that is kept.
    std::optional<std::vector<KeyChange>> changes;
    /// Nothing where that cannot be told.
    std::optional<bool> hasHiddenChange;
};

QJsonObject definitionToJson(const Definition& definition);

} // namespace solocron::client
