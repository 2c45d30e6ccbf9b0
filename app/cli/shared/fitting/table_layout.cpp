#include "cli/shared/fitting/table_layout.h"

#include "cli/shared/fitting/terminal.h"
#include "client/times.h"

#include <QDateTime>
#include <QRegularExpression>

#include <algorithm>
#include <numeric>

namespace solocron::cli {
namespace {

/// Cells wrap no narrower than this.
constexpr int narrowestCell = 17;
/// The same for the last column, which has the sentences.
constexpr int narrowestSentence = 36;
/// A time that is further from today than this shows its year.
constexpr int daysWithoutYear = 180;

qsizetype cellsAsWideAs(const Column& column, int least) {
    return column.cellWidths.end() - std::ranges::lower_bound(column.cellWidths, least);
}

void measure(Column& column) {
    column.cellWidths.clear();
    std::ranges::transform(column.cells, std::back_inserter(column.cellWidths), widthOf);
    std::ranges::sort(column.cellWidths);
    column.width = std::max(widthOf(column.heading), column.cells.isEmpty() ? 0 : column.cellWidths.last());
}

int totalWidth(const Columns& columns) {
    return std::accumulate(columns.begin(), columns.end(), -columnGap,
                           [](int sum, const Column& column) { return sum + column.width + columnGap; });
}

/// A column of times loses the zone and any near year; if all are today's, the date too.
void shortenTimes(Column& column) {
    static const QRegularExpression time(R"(^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(Z|[+-]\d\d:\d\d)$)");
    const QStringList times = column.cells.filter(time);
    if (times.size() != cellsAsWideAs(column, 1)) {
        return;
    }
    const auto dateOf = [](const QString& text) { return QDate::fromString(text.left(10), Qt::ISODate); };
    const QDate today = dateOf(client::shownTime(wallClock()));
    const bool areToday = std::ranges::count(times, today, dateOf) == times.size();
    for (QString& cell : column.cells) {
        if (!cell.isEmpty()) {
            const bool isNear = std::abs(today.daysTo(dateOf(cell))) <= daysWithoutYear;
            const QString date = dateOf(cell).toString(isNear ? "MMM dd " : "yyyy-MM-dd ");
            cell = (areToday ? QString() : date) + cell.mid(11, 8);
        }
    }
    measure(column);
}

/// Words stay in one piece, so that names and ids can be copied.
int narrowestFor(const Column& column, int comfortable) {
    int narrowest = std::max(widthOf(column.heading), comfortable);
    for (const QString& cell : column.cells) {
        for (const QString& word : widthOf(cell) > narrowest ? cell.split(' ') : QStringList()) {
            narrowest = std::max(narrowest, widthOf(word));
        }
    }
    return std::min(narrowest, column.width);
}

/// Each step narrows the column where the fewest cells would wrap.
void narrowTo(Columns& columns, int width) {
    const auto cost = [](const Column& column) {
        return std::tuple(column.width == column.narrowest, cellsAsWideAs(column, column.width),
                          -column.width);
    };
    for (Column& column : columns) {
        column.width = std::min(column.width, width);
    }
    for (int excess = totalWidth(columns) - width; excess > 0; --excess) {
        --std::ranges::min_element(columns, {}, cost)->width;
    }
}

/// The columns with the lowest ranks give up their places first.
std::pair<int, double> rankOf(const Column& column, const Table& table) {
    const auto filled = double(cellsAsWideAs(column, 1));
    const double linesAddedForRoom = filled / (column.narrowest + columnGap);
    if (column.place == table.headings.size() - 1 && column.width > narrowestCell) {
        return {0, 0};
    }
    if (const qsizetype minor = table.minor.indexOf(column.heading); minor >= 0) {
        return {2, double(minor)};
    }
    return {3 * filled <= double(table.rows.size()) ? 1 : 3, linesAddedForRoom};
}

/// Gives the room to the columns with the highest ranks, and what is left to any others that it can hold.
TableLayout placed(Columns columns, const Table& table, int width) {
    std::ranges::stable_sort(columns.begin() + 1, columns.end(), std::greater(),
                             [&table](const Column& column) { return rankOf(column, table); });
    TableLayout layout;
    int room = width + columnGap;
    for (Column& column : columns) {
        if (column.narrowest + columnGap <= room) {
            room -= column.narrowest + columnGap;
            layout.beside.push_back(std::move(column));
        } else if (table.minor.contains(column.heading)) {
            layout.leftOut.prepend(column.heading);
        } else {
            layout.below.push_back(std::move(column));
        }
    }
    std::ranges::sort(layout.beside, {}, &Column::place);
    std::ranges::sort(layout.below, {}, &Column::place);
    return layout;
}

} // namespace

Columns columnsOf(const Table& table) {
    Columns columns;
    for (qsizetype place = 0; place < table.headings.size(); ++place) {
        Column& column = columns.emplace_back(Column{.heading = table.headings[place], .place = place});
        for (const QStringList& row : table.rows) {
            column.cells += row.value(place);
        }
        measure(column);
    }
    return columns;
}

TableLayout layoutFor(const Table& table, int width) {
    Columns columns = columnsOf(table);
    if (totalWidth(columns) <= width) {
        return {.beside = std::move(columns)};
    }
    std::erase_if(columns,
                  [](const Column& column) { return column.place > 0 && cellsAsWideAs(column, 1) == 0; });
    if (totalWidth(columns) > width) {
        std::ranges::for_each(columns, shortenTimes);
    }
    for (Column& column : columns) {
        const bool isLast = column.place == table.headings.size() - 1;
        column.narrowest = narrowestFor(column, isLast ? narrowestSentence : narrowestCell);
    }
    columns.front().narrowest = std::min(columns.front().narrowest, std::max(width * 2 / 5, narrowestCell));
    TableLayout layout = placed(std::move(columns), table, width);
    narrowTo(layout.beside, width);
    return layout;
}

} // namespace solocron::cli
