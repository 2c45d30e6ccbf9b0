#pragma once

#include <QJsonObject>
#include <QStringList>

#include <functional>

namespace solocron {

using ValueChange = std::function<QJsonValue(const QJsonValue&)>;

/// Changes each member of a list. Any other value is its own only member.
QJsonValue forEachItem(const QJsonValue& value, const ValueChange& change);

/// `keys`, with what `change` gives in place of the value at a KeyError's path. Undefined removes the key.
/// A path has no step for a list, so it leads into every member; one that leads nowhere changes nothing.
QJsonObject changedAt(QJsonObject keys, const QStringList& path, const ValueChange& change);

} // namespace solocron
