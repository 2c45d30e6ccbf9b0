#pragma once

#include "ui/models/tables/table_model.h"
#include "ui/widgets/basic/painting.h"

#include <QTableView>

namespace solocron::ui {

class ColumnWidths;
class PointerHold;

/// The view of a TableModel. Its columns share the width, its rows keep still under the pointer, and its
/// context menu holds its actions.
class Table : public QTableView {
    Q_OBJECT

public:
    /// The model must outlive the view's use of it.
    explicit Table(TableModel& model);
    ~Table() override;
    Q_DISABLE_COPY_MOVE(Table)

    void setEmptyState(const EmptyState& state);
    /// For a list that grows at the top: once scrolled, it holds its rows still.
    void holdRowsStill();

    QStringList selectedKeys() const;
    /// The key of the selected row that was chosen last, or nothing.
    QString currentKey() const;
    /// Selects the row and shows it. False if it is not in the table.
    bool select(const QString& key);
    /// Selects the first row that passes the filters. False if there is none.
    bool selectFirst();
    /// The keys of the rows on screen.
    QStringList visibleKeys() const;
    void updateColumn(int column);
    /// Ends the hold that the pointer has on the rows. For when other rows are wanted, not newer ones.
    void letRowsMove();

    void copyNames() const;
    /// Asks for a file. `saved` follows.
    void saveAsCsv();

Q_SIGNALS:
    void selectionEdited();
    /// The problem is empty if there was none.
    void saved(const QString& problem);
    /// A bar in a strip of runs was clicked.
    void runChosen(const solocron::Run& run);

protected:
    void dataChanged(const QModelIndex& first, const QModelIndex& last, const QList<int>& roles) override;
    void paintEvent(QPaintEvent* event) override;
    void scrollContentsBy(int across, int down) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void setUpHeaders();
    void deselectRowsThatAreGone();
    QList<int> selectedRows() const;
    QList<int> visibleRows() const;
    QList<int> shownColumns() const;
    void paintHeldNote(QPainter& painter) const;
    void paintOverRow(QPainter& painter, int row) const;
    void addSortMenu(QMenu& menu);
    void copySelection() const;
    std::optional<Run> runAt(const QPoint& point) const;

    TableModel& model_;
    EmptyState empty_;
    QPersistentModelIndex topRow_;
    ColumnWidths* widths_;
    PointerHold* hold_;
};

/// The tables that are on show within the widget, from its top left corner on.
QList<Table*> shownTables(const QWidget& parent);

} // namespace solocron::ui
