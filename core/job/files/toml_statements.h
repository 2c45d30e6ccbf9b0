#pragma once

#include <QStringList>

#include <vector>

namespace solocron {

/// A table's header, or a key with its value, and where it stands in the text.
struct TomlStatement {
    bool isHeader = false;
    /// From the top of the file.
    QStringList path;
    /// How many of the path's keys come from the header above.
    qsizetype headerDepth = 0;
    /// Its whole lines, with the last one's ending.
    qsizetype start = 0;
    qsizetype end = 0;
    qsizetype valueStart = 0;
    qsizetype valueEnd = 0;
    /// Those within a value of several lines, and the one after the statement.
    QStringList innerComments;
    QString lastComment;

    bool isWithin(const QStringList& table) const { return path.mid(0, table.size()) == table; }
};

/// The statements of a text that parseToml accepts, in order.
std::vector<TomlStatement> tomlStatements(const QString& text);

} // namespace solocron
