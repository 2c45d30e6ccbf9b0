#pragma once

#include "cli/shared/fitting/table.h"

#include <vector>

namespace solocron::cli {

inline constexpr int columnGap = 2;

struct Column {
    QString heading;
    QStringList cells;
    /// Its index in the table.
    qsizetype place = 0;
    /// Those of the cells, in rising order.
    QList<int> cellWidths;
    int width = 0;
    /// How far it can be narrowed by wrapping its cells.
    int narrowest = 0;
};
using Columns = std::vector<Column>;

/// Each is as wide as its widest cell.
Columns columnsOf(const Table& table);

struct TableLayout {
    Columns beside;
    /// Their cells go under each row, with their headings.
    Columns below;
    QStringList leftOut;
};

/// Only while the table is too wide: empty columns go; times are shortened; cells wrap; a wide last column
/// and mostly empty ones move below; minor columns are left out; other columns move below. The first stays.
TableLayout layoutFor(const Table& table, int width);

} // namespace solocron::cli
