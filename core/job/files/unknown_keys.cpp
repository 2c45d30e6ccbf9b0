#include "job/files/unknown_keys.h"

#include "job/keys/key_path.h"
#include "job/keys/keys.h"

namespace solocron {
namespace {

QJsonValue removed(const QJsonValue& /*value*/) {
    return QJsonValue::Undefined;
}

} // namespace

std::vector<UnknownKey> unknownKeysIn(QJsonObject keys, size_t most) {
    std::vector<UnknownKey> unknown;
    for (QJsonObject before; unknown.size() < most && std::exchange(before, keys) != keys;) {
        try {
            readKeys(keys);
        } catch (const UnknownKey& error) {
            unknown.push_back(error);
            keys = changedAt(keys, error.path, removed);
        } catch (const KeyError& error) {
            keys = changedAt(keys, error.path, removed);
        }
    }
    return unknown;
}

} // namespace solocron
