#pragma once

#include <QString>

namespace solocron {

/// For an expression that was refused: whose syntax it is, and the job keys to write in its place. Empty if
/// it is nobody's.
QString adviceOnForeignSyntax(const QString& expression);

/// The job keys for an expression of five fields with a year after them, and perhaps seconds before them.
/// Empty if it is not one, or has no equivalent.
QString keysForCronWithYear(const QString& expression);

} // namespace solocron
