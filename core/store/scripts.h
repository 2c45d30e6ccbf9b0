#pragma once

#include <QByteArray>
#include <QMap>

namespace solocron::store {

/// The scripts of resources/lua/ by name. Those at its top start with all of lib/.
QMap<QByteArray, QByteArray> scriptSources();

} // namespace solocron::store
