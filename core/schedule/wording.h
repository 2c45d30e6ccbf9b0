#pragma once

#include <QStringList>

namespace solocron {

/// A user's text for a message: in double quotes, printable, and cut short if it is long.
QString inQuotes(const QString& text);

/// "a", "a and b", "a, b and c".
QString listed(const QStringList& items, const QString& conjunction = "and");

} // namespace solocron
