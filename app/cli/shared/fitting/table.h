#pragma once

#include <QStringList>

namespace solocron::cli {

struct Table {
    QStringList headings;
    /// Printable text. An empty cell shows as "-".
    QList<QStringList> rows;
    /// The headings of columns that a narrow terminal can do without, in the order that they go.
    QStringList minor;
};

/// A line a row, however wide, for a pipe or a file.
QStringList wholeLines(const Table& table);

struct FittedTable {
    QStringList lines;
    /// The minor columns that had something to show, and no room.
    QStringList leftOut;
};

/// Lines of at most `width` columns, in which no cell is cut short.
FittedTable fittedLines(const Table& table, int width);

} // namespace solocron::cli
