#include "ui/widgets/table/column_widths.h"

#include <QHeaderView>
#include <QScopedValueRollback>

namespace solocron::ui {
namespace {

constexpr int narrowestColumn = 48;

} // namespace

ColumnWidths::ColumnWidths(QTableView* table, QList<int> weights)
    : QObject(table), table_(table), weights_(std::move(weights)) {
    connect(table->horizontalHeader(), &QHeaderView::sectionResized, this, &ColumnWidths::follow);
}

void ColumnWidths::fit() {
    share(shownFrom(0), table_->viewport()->width());
}

void ColumnWidths::follow(int column, int oldWidth, int newWidth) {
    if (isSharing_) {
        return;
    }
    if (oldWidth == 0 || newWidth == 0) {
        // The column is being hidden or shown, and the header has yet to note it.
        QMetaObject::invokeMethod(this, &ColumnWidths::fit, Qt::QueuedConnection);
        return;
    }
    const QList<int> rest = shownFrom(column + 1);
    const int room = table_->viewport()->width() - table_->horizontalHeader()->sectionPosition(column);
    const int widest = std::max(narrowestColumn, room - narrowestColumn * int(rest.size()));
    const int width = rest.isEmpty() ? room : std::clamp(newWidth, narrowestColumn, widest);
    share({column}, width);
    share(rest, room - width);
    for (const int shown : shownFrom(0)) {
        weights_[shown] = std::max(1, table_->columnWidth(shown));
    }
}

QList<int> ColumnWidths::shownFrom(int first) const {
    QList<int> columns;
    for (int column = first; column < weights_.size(); ++column) {
        if (!table_->isColumnHidden(column)) {
            columns.append(column);
        }
    }
    return columns;
}

void ColumnWidths::share(const QList<int>& columns, int room) {
    const QScopedValueRollback guard(isSharing_, true);
    int weightLeft = 0;
    for (const int column : columns) {
        weightLeft += weights_[column];
    }
    for (int after = int(columns.size()) - 1; const int column : columns) {
        const int least = std::min(narrowestColumn, room / (after + 1));
        const int width =
            std::clamp(room * weights_[column] / weightLeft, least, std::max(least, room - least * after));
        table_->setColumnWidth(column, width);
        room -= width;
        weightLeft -= weights_[column];
        --after;
    }
}

} // namespace solocron::ui
