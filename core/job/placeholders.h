#pragma once

#include <QProcessEnvironment>

namespace solocron {

/// The text with each `${NAME}` replaced by its value; `$${NAME}` gives `${NAME}` itself. Throws Error,
/// naming a variable that is not set.
QString fillPlaceholders(const QString& text,
                         const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment());

} // namespace solocron
