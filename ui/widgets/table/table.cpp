#include "ui/widgets/table/table.h"

#include "ui/theme/theme.h"
#include "ui/widgets/basic/saving.h"
#include "ui/widgets/table/cell_delegate.h"
#include "ui/widgets/table/column_widths.h"
#include "ui/widgets/table/csv.h"
#include "ui/widgets/table/pointer_hold.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>
#include <QMouseEvent>
#include <QScrollBar>

namespace solocron::ui {
namespace {

/// Under a style sheet, Qt ignores a header's own way of eliding.
class ElidingHeader : public QHeaderView {
public:
    using QHeaderView::QHeaderView;

protected:
    void initStyleOptionForIndex(QStyleOptionHeader* option, int section) const override {
        QHeaderView::initStyleOptionForIndex(option, section);
        const int padding = option->sortIndicator == QStyleOptionHeader::None ? 11 : 28;
        option->text = fontMetrics().elidedText(option->text, Qt::ElideRight, sectionSize(section) - padding);
    }
};

} // namespace

Table::Table(TableModel& model) : model_(model), hold_(new PointerHold(viewport(), model)) {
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
    connect(&model, &TableModel::updated, this, &Table::deselectRowsThatAreGone);
    connect(&model, &TableModel::updated, this, [this, showsNote = false]() mutable {
        if (std::exchange(showsNote, model_.isUnsettled()) != model_.isUnsettled()) {
            viewport()->update();
        }
    });
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &Table::selectionEdited);
}

// QWidget's destructor hides the view, which would end the hold and have the model call what is left of it.
Table::~Table() {
    delete hold_;
}

void Table::setUpHeaders() {
    setHorizontalHeader(new ElidingHeader(Qt::Horizontal, this));
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(2 * fontMetrics().height() + 13);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setSectionsClickable(true);
    horizontalHeader()->setSortIndicator(0, Qt::AscendingOrder);
    setSortingEnabled(true);
    QList<int> weights;
    for (const Column& column : model_.columns()) {
        weights.append(column.weight);
    }
    widths_ = new ColumnWidths(this, weights);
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

void Table::letRowsMove() {
    hold_->release();
}

/// An action must never fall on a row that stays only because the table is held.
void Table::deselectRowsThatAreGone() {
    if (!model_.isUnsettled()) {
        return;
    }
    QItemSelection gone;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row) {
            if (const QModelIndex index = model_.index(row, 0); index.flags() == Qt::NoItemFlags) {
                gone.select(index, index.siblingAtColumn(model_.columnCount() - 1));
            }
        }
    }
    if (currentIndex().flags() == Qt::NoItemFlags) {
        selectionModel()->clearCurrentIndex();
    }
    selectionModel()->select(gone, QItemSelectionModel::Deselect);
}

QList<int> Table::selectedRows() const {
    QList<int> rows;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int row = range.top(); range.left() == 0 && row <= range.bottom(); ++row) {
            if (model_.index(row, 0).flags() != Qt::NoItemFlags) {
                rows.append(row);
            }
        }
    }
    return rows;
}

QStringList Table::selectedKeys() const {
    QStringList keys;
    for (const int row : selectedRows()) {
        keys.append(model_.index(row, 0).data(keyRole).toString());
    }
    return keys;
}

QString Table::currentKey() const {
    const QModelIndex current = currentIndex();
    return selectionModel()->isSelected(current) ? current.data(keyRole).toString() : selectedKeys().value(0);
}

bool Table::select(const QString& key) {
    model_.finishRefiltering();
    const QModelIndex index = model_.indexOf(key);
    selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    scrollTo(index);
    return index.isValid();
}

bool Table::selectFirst() {
    model_.finishRefiltering();
    for (int row = 0; row < model_.rowCount(); ++row) {
        if (model_.matches(row)) {
            return select(model_.index(row, 0).data(keyRole).toString());
        }
    }
    return false;
}

QList<int> Table::visibleRows() const {
    QList<int> rows;
    for (int row = rowAt(0); row >= 0 && row < model_.rowCount() && rowViewportPosition(row) < height();
         ++row) {
        rows.append(row);
    }
    return rows;
}

QStringList Table::visibleKeys() const {
    QStringList keys;
    for (const int row : visibleRows()) {
        if (const QModelIndex index = model_.index(row, 0); index.flags() != Qt::NoItemFlags) {
            keys.append(index.data(keyRole).toString());
        }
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
    QPainter painter(viewport());
    if (model_.rowCount() == 0) {
        paintEmptyState(painter, viewport()->rect(), empty_);
    }
    for (const int row : visibleRows()) {
        if (!model_.matches(row)) {
            paintOverRow(painter, row);
        }
    }
    if (model_.isUnsettled()) {
        paintHeldNote(painter);
    }
}

/// Without it, a list whose newest rows wait at its end would pass for up to date.
void Table::paintHeldNote(QPainter& painter) const {
    const QString text = "Rows wait while you point here";
    painter.setFont(scaledFont(font(), 0.92));
    QRect box({}, painter.fontMetrics().size(0, text) + QSize(20, 8));
    box.moveBottomRight(viewport()->rect().bottomRight() - QPoint(6, 6));
    paintRounded(painter, box, colours().window, box.height() / 2.0, colours().line);
    paintText(painter, box, text, colours().muted, Qt::AlignHCenter);
}

/// Qt would move the note along with the rows.
void Table::scrollContentsBy(int across, int down) {
    QTableView::scrollContentsBy(across, down);
    if (model_.isUnsettled()) {
        viewport()->update();
    }
}

/// Paints a heading, or dims a row that is on its way out.
void Table::paintOverRow(QPainter& painter, int row) const {
    const QRect box(0, rowViewportPosition(row), viewport()->width(), rowHeight(row) - 1);
    const QString heading = model_.headingAt(row);
    painter.fillRect(box, heading.isEmpty() ? faded(colours().surface, 0.65) : colours().window);
    painter.setFont(scaledFont(font(), 1.05, true));
    paintText(painter, box.adjusted(10, box.height() / 4, -6, 0), heading, colours().muted);
}

void Table::resizeEvent(QResizeEvent* event) {
    widths_->fit();
    QTableView::resizeEvent(event);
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
    // A heading, or a row that has gone, cannot be selected; the menu must not then act on another row.
    if (event->reason() == QContextMenuEvent::Mouse && !selectionModel()->isSelected(indexAt(event->pos()))) {
        clearSelection();
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setToolTipsVisible(true);
    menu->addActions(actions());
    menu->addSeparator();
    menu->addAction("Copy &name", this, &Table::copyNames)->setEnabled(!selectedRows().isEmpty());
    menu->addAction("Copy ro&w", this, &Table::copySelection)->setEnabled(!selectedRows().isEmpty());
    menu->addAction("Save as CS&V…", this, &Table::saveAsCsv);
    addSortMenu(*menu);
    menu->popup(event->globalPos());
}

/// The header cannot be reached by keyboard.
void Table::addSortMenu(QMenu& menu) {
    if (!isSortingEnabled()) {
        return;
    }
    QMenu* columns = menu.addMenu("&Sort by");
    for (int column = 0; column < model_.columnCount(); ++column) {
        const bool reverses = horizontalHeader()->sortIndicatorSection() == column &&
                              horizontalHeader()->sortIndicatorOrder() == Qt::AscendingOrder;
        const auto sort = [this, column, reverses] {
            letRowsMove();
            sortByColumn(column, reverses ? Qt::DescendingOrder : Qt::AscendingOrder);
        };
        columns->addAction(model_.columns()[column].title, this, sort)->setVisible(!isColumnHidden(column));
    }
}

void Table::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy)) {
        copySelection();
    } else if ((event->key() == Qt::Key_Home || event->key() == Qt::Key_End) &&
               event->modifiers() == Qt::NoModifier) {
        // Without Ctrl, Qt moves along the row.
        const QModelIndex far =
            moveCursor(event->key() == Qt::Key_Home ? MoveHome : MoveEnd, Qt::ControlModifier);
        selectionModel()->setCurrentIndex(far.siblingAtColumn(0),
                                          QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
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
    QGuiApplication::clipboard()->setText(withoutFormulas(lines.join('\n')));
}

void Table::copyNames() const {
    QStringList names;
    for (const int row : selectedRows()) {
        names.append(model_.nameAt(row));
    }
    if (!names.isEmpty()) {
        QGuiApplication::clipboard()->setText(names.join('\n'));
    }
}

void Table::saveAsCsv() {
    saveAs(this, "Save as CSV", objectName() + ".csv", csvOf(model_, shownColumns()),
           [this](const QString& problem) { Q_EMIT saved(problem); });
}

QList<int> Table::shownColumns() const {
    QList<int> columns;
    for (int column = 0; column < model_.columnCount(); ++column) {
        if (!isColumnHidden(column)) {
            columns.append(column);
        }
    }
    return columns;
}

QList<Table*> shownTables(const QWidget& parent) {
    QList<Table*> tables = parent.findChildren<Table*>();
    tables.removeIf([](const Table* table) { return !table->isVisible(); });
    std::ranges::sort(tables, {}, [&parent](const Table* table) {
        return table->mapTo(&parent, QPoint()).manhattanLength();
    });
    return tables;
}

} // namespace solocron::ui
