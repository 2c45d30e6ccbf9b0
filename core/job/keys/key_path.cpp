#include "job/keys/key_path.h"

#include <QJsonArray>

namespace solocron {

QJsonValue forEachItem(const QJsonValue& value, const ValueChange& change) {
    if (!value.isArray()) {
        return change(value);
    }
    QJsonArray items;
    for (const QJsonValueConstRef item : value.toArray()) {
        items += forEachItem(item, change);
    }
    return items;
}

QJsonObject changedAt(QJsonObject keys, const QStringList& path, const ValueChange& change) {
    if (path.isEmpty() || !keys.contains(path.first())) {
        return keys;
    }
    const auto changeWithin = [&](const QJsonValue& item) {
        return item.isObject() ? changedAt(item.toObject(), path.mid(1), change) : item;
    };
    const QJsonValue value = keys.value(path.first());
    keys.insert(path.first(), path.size() == 1 ? change(value) : forEachItem(value, changeWithin));
    return keys;
}

} // namespace solocron
