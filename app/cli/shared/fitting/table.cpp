#include "cli/shared/fitting/table.h"

#include "cli/shared/fitting/table_layout.h"
#include "cli/shared/fitting/terminal.h"

#include <algorithm>

namespace solocron::cli {
namespace {

/// In a pipe, one very long cell should not push every other row to the right.
constexpr int widestPadding = 48;
constexpr qsizetype headingRow = -1;

QString cellText(const Column& column, qsizetype row) {
    return row == headingRow ? column.heading : column.cells[row].isEmpty() ? "-" : column.cells[row];
}

/// `cells` has the lines of one cell for each column.
QStringList sideBySide(const QList<QStringList>& cells, const Columns& columns) {
    QStringList lines(std::ranges::max(cells, {}, &QStringList::size).size());
    for (qsizetype line = 0; line < lines.size(); ++line) {
        qsizetype end = 0;
        for (qsizetype index = 0; index < cells.size(); ++index) {
            const QString text = cells[index].value(line);
            end = text.isEmpty() ? end : lines[line].size() + text.size();
            lines[line] += text + QString(std::max(columns[index].width - widthOf(text), 0) + columnGap, ' ');
        }
        lines[line].truncate(end);
    }
    return lines;
}

/// A name that is too long for the first column gets a line of its own, as in `df`.
QStringList linesOfRow(const Columns& columns, qsizetype row, int width) {
    QList<QStringList> cells;
    for (const Column& column : columns) {
        cells += wrapped(cellText(column, row), column.width);
    }
    QStringList above;
    if (cells.first().size() > 1 && columns.size() > 1) {
        above = wrapped(cellText(columns.front(), row), width);
        cells.first().clear();
    }
    return above + sideBySide(cells, columns);
}

/// As "  node: alpha  note: exit status 1". A cell that fits on a line is not split.
QStringList linesBelowRow(const Columns& columns, qsizetype row, int width) {
    const QString indent(columnGap, ' ');
    QStringList lines;
    for (const Column& column : columns) {
        if (column.cells[row].isEmpty()) {
            continue;
        }
        const QString text = column.heading.toLower() + ": " + column.cells[row];
        if (!lines.isEmpty() && widthOf(lines.last() + indent + text) <= width) {
            lines.last() += indent + text;
        } else {
            for (const QString& line : wrapped(text, width - columnGap)) {
                lines += indent + line;
            }
        }
    }
    return lines;
}

} // namespace

QStringList wholeLines(const Table& table) {
    Columns columns = columnsOf(table);
    for (Column& column : columns) {
        column.width = std::min(column.width, widestPadding);
    }
    QStringList lines;
    for (qsizetype row = headingRow; row < table.rows.size(); ++row) {
        QList<QStringList> cells;
        for (const Column& column : columns) {
            cells += QStringList{cellText(column, row)};
        }
        lines += sideBySide(cells, columns);
    }
    return lines;
}

FittedTable fittedLines(const Table& table, int width) {
    const TableLayout layout = layoutFor(table, width);
    FittedTable fitted{linesOfRow(layout.beside, headingRow, width), layout.leftOut};
    for (qsizetype row = 0; row < table.rows.size(); ++row) {
        fitted.lines += linesOfRow(layout.beside, row, width) + linesBelowRow(layout.below, row, width);
    }
    return fitted;
}

} // namespace solocron::cli
