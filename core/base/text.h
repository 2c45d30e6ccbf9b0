#pragma once

#include <QString>

namespace solocron {

/// The text on one line that is safe for a terminal: control characters become escapes such as \x1b.
QString printable(const QString& text);

QString capitalised(const QString& text);

/// 16 hexadecimal digits from the system's random source.
QString randomId();

} // namespace solocron
