#include "job/files/unknown_keys.h"

#include "job/keys/keys.h"

#include <QJsonArray>

namespace solocron {
namespace {

/// A path has no step for a list, so it leads into every member.
QJsonValue withoutKey(const QJsonValue& value, const QStringList& path) {
    if (value.isArray()) {
        QJsonArray items;
        for (const QJsonValueConstRef item : value.toArray()) {
            items += withoutKey(item, path);
        }
        return items;
    }
    QJsonObject table = value.toObject();
    if (path.isEmpty() || !table.contains(path.first())) {
        return value;
    }
    table.insert(path.first(), path.size() == 1 ? QJsonValue::Undefined
                                                : withoutKey(table.value(path.first()), path.mid(1)));
    return table;
}

} // namespace

std::vector<UnknownKey> unknownKeysIn(QJsonObject keys, size_t most) {
    std::vector<UnknownKey> unknown;
    for (QJsonObject before; unknown.size() < most && std::exchange(before, keys) != keys;) {
        try {
            readKeys(keys);
        } catch (const UnknownKey& error) {
            unknown.push_back(error);
            keys = withoutKey(keys, error.path).toObject();
        } catch (const KeyError& error) {
            keys = withoutKey(keys, error.path).toObject();
        }
    }
    return unknown;
}

} // namespace solocron
