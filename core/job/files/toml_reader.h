#pragma once

#include <QJsonValue>
#include <QStringList>

#include <toml++/toml.h>

namespace solocron {

/// Throws InputError, naming the file and the line.
toml::table parseToml(const QString& text, const QString& fileName);

/// Dates and times become text.
QJsonValue tomlToJson(const toml::node& node);

/// The line of the last key along `path` that exists.
qint64 lineOfKey(const toml::table& table, const QStringList& path);

} // namespace solocron
