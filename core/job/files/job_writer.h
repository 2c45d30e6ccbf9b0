#pragma once

#include <QJsonObject>

namespace solocron {

/// One key, in quotes if it needs them.
QString tomlKey(const QString& key);

/// One value, as TOML on one line.
QString tomlValue(const QJsonValue& value);

/// The `[jobs.NAME]` table with these job keys, as TOML that ends in a newline. It checks nothing:
/// give the result to parseJobs for that.
QString jobToToml(const QString& name, const QJsonObject& keys);

} // namespace solocron
