#pragma once

#include <QStringList>

#include <optional>

namespace solocron::cli {

/// How many columns standard output has: COLUMNS, else the terminal's own. Nothing for a pipe or a file.
std::optional<int> terminalWidth();

/// In terminal columns, where a Chinese character takes two.
int widthOf(const QString& text);

/// Lines of at most `width` columns, broken at spaces. Only a word that is wider than that is split.
QStringList wrapped(const QString& text, int width);

} // namespace solocron::cli
