#pragma once

#include "job/keys/setting.h"

#include <QJsonObject>

#include <vector>

namespace solocron {

/// The unknown keys of a job or of [defaults], at any depth, but no more than `most`.
std::vector<UnknownKey> unknownKeysIn(QJsonObject keys, size_t most);

} // namespace solocron
