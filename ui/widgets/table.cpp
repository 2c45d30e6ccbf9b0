#include "ui/widgets/table.h"

#include "ui/widgets/cell_delegate.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>
#include <QMouseEvent>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace solocron::ui {

Table::Table(TableModel& model) : model_(model) {
    // Connected before the selection model, which would make a neighbour current and scroll to it.
    connect(&model, &TableModel::rowsAboutToBeRemoved, this, [this](const QModelIndex&, int first) {
        if (currentIndex().row() >= first) {
            selectionModel()->clearCurrentIndex();
        }
    });
    setModel(&model);
    setItemDelegate(new CellDelegate(this));
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setShowGrid(false);
    setTabKeyNavigation(false);
    setMouseTracking(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setUpHeaders();
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &Table::selectionEdited);
}

void Table::setUpHeaders() {
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(2 * fontMetrics().height() + 13);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setSortIndicator(0, Qt::AscendingOrder);
    setSortingEnabled(true);
    for (const Column& column : model_.columns()) {
        weights_.append(column.weight);
    }
    connect(horizontalHeader(), &QHeaderView::sectionResized, this, [this] {
        if (!sharing_ && horizontalHeader()->underMouse()) {
            for (int column = 0; column < weights_.size(); ++column) {
                weights_[column] = std::max(1, columnWidth(column));
            }
        }
    });
}

void Table::setEmptyState(const EmptyState& state) {
    if (std::exchange(empty_, state) != state) {
        viewport()->update();
    }
}

void Table::holdRowsStill() {
    connect(&model_, &TableModel::layoutAboutToBeChanged, this,
            [this] { topRow_ = verticalScrollBar()->value() > 0 ? indexAt({0, 0}) : QModelIndex(); });
    connect(&model_, &TableModel::updated, this, [this] {
        if (const QModelIndex top = std::exchange(topRow_, {}); top.isValid()) {
            updateGeometries();
            verticalScrollBar()->setValue(top.row());
        }
    });
}

QStringList Table::selectedKeys() const {
    QStringList keys;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int row = range.top(); range.left() == 0 && row <= range.bottom(); ++row) {
            keys.append(model_.index(row, 0).data(keyRole).toString());
        }
    }
    return keys;
}

QString Table::currentKey() const {
    const QModelIndex current = currentIndex();
    return selectionModel()->isSelected(current) ? current.data(keyRole).toString() : selectedKeys().value(0);
}

bool Table::select(const QString& key) {
    const QModelIndex index = model_.indexOf(key);
    selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    scrollTo(index);
    return index.isValid();
}

QStringList Table::visibleKeys() const {
    QStringList keys;
    for (int row = rowAt(0); row >= 0 && row < model_.rowCount() && rowViewportPosition(row) < height();
         ++row) {
        keys.append(model_.index(row, 0).data(keyRole).toString());
    }
    return keys;
}

/// Qt would measure every cell of the range, which may be the whole table.
void Table::dataChanged(const QModelIndex& first, const QModelIndex& last, const QList<int>& /*roles*/) {
    viewport()->update(QRect(visualRect(first).topLeft(), visualRect(last).bottomRight()));
}

void Table::updateColumn(int column) {
    viewport()->update(columnViewportPosition(column), 0, columnWidth(column), viewport()->height());
}

void Table::paintEvent(QPaintEvent* event) {
    QTableView::paintEvent(event);
    if (model_.rowCount() == 0) {
        QPainter painter(viewport());
        paintEmptyState(painter, viewport()->rect(), empty_);
    }
}

void Table::resizeEvent(QResizeEvent* event) {
    const QScopedValueRollback guard(sharing_, true);
    shareWidth();
    QTableView::resizeEvent(event);
}

void Table::shareWidth() {
    int total = 0;
    for (int column = 0; column < weights_.size(); ++column) {
        total += isColumnHidden(column) ? 0 : weights_[column];
    }
    for (int column = 0; column < weights_.size(); ++column) {
        setColumnWidth(column, viewport()->width() * weights_[column] / total);
    }
}

std::optional<Run> Table::runAt(const QPoint& point) const {
    const QModelIndex index = indexAt(point);
    const auto cell = index.data(cellRole).value<Cell>();
    const Run* run = CellDelegate::stripOf(cell, visualRect(index), model_.now()).runAt(point);
    return run ? std::optional(*run) : std::nullopt;
}

void Table::mouseMoveEvent(QMouseEvent* event) {
    QTableView::mouseMoveEvent(event);
    viewport()->setCursor(runAt(event->pos()) ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void Table::mouseReleaseEvent(QMouseEvent* event) {
    QTableView::mouseReleaseEvent(event);
    const auto run = runAt(event->pos());
    if (run && event->button() == Qt::LeftButton && event->modifiers() == Qt::NoModifier) {
        Q_EMIT runChosen(*run);
    }
}

void Table::contextMenuEvent(QContextMenuEvent* event) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setToolTipsVisible(true);
    menu->addActions(actions());
    menu->addSeparator();
    menu->addAction("Copy", this, &Table::copySelection)->setEnabled(selectionModel()->hasSelection());
    addSortMenu(*menu);
    menu->popup(event->globalPos());
}

/// The header cannot be reached by keyboard.
void Table::addSortMenu(QMenu& menu) {
    QMenu* columns = menu.addMenu("Sort by");
    for (int column = 0; column < model_.columnCount(); ++column) {
        const bool reverses = horizontalHeader()->sortIndicatorSection() == column &&
                              horizontalHeader()->sortIndicatorOrder() == Qt::AscendingOrder;
        const auto sort = [this, column, reverses] {
            sortByColumn(column, reverses ? Qt::DescendingOrder : Qt::AscendingOrder);
        };
        columns->addAction(model_.columns()[column].title, this, sort)->setVisible(!isColumnHidden(column));
    }
}

void Table::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy)) {
        copySelection();
    } else {
        QTableView::keyPressEvent(event);
    }
}

void Table::copySelection() const {
    QStringList lines;
    for (const QString& key : selectedKeys()) {
        QStringList cells;
        for (int column = 0; column < model_.columnCount(); ++column) {
            cells.append(model_.indexOf(key, column).data(Qt::AccessibleTextRole).toString());
        }
        lines.append(cells.join(" | "));
    }
    QGuiApplication::clipboard()->setText(lines.join('\n'));
}

} // namespace solocron::ui
