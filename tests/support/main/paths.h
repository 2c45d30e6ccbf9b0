#pragma once

#include <QString>

namespace solocron::test {

/// A file of the checkout, such as "resources/examples".
QString sourcePath(const QString& relative);

/// A built program, such as "solocron".
QString programPath(const QString& name);

} // namespace solocron::test
