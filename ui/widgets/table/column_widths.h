#pragma once

#include <QTableView>

namespace solocron::ui {

/// Keeps a table's columns exactly as wide as the table. A column that is dragged wider takes its room from
/// those to its right, and none of them becomes too narrow to see or to drag.
class ColumnWidths : public QObject {
public:
    /// The table owns it. The weights are the columns' shares of the width, until one is dragged.
    ColumnWidths(QTableView* table, QList<int> weights);

    /// Call it when the table's width has changed.
    void fit();

private:
    void follow(int column, int oldWidth, int newWidth);
    QList<int> shownFrom(int first) const;
    void share(const QList<int>& columns, int room);

    QTableView* table_;
    QList<int> weights_;
    bool isSharing_ = false;
};

} // namespace solocron::ui
