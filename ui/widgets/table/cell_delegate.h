#pragma once

#include "ui/models/text/cell.h"
#include "ui/widgets/charts/run_bars.h"

#include <QAbstractItemDelegate>

namespace solocron::ui {

/// Paints the Cell of a TableModel.
class CellDelegate : public QAbstractItemDelegate {
public:
    using QAbstractItemDelegate::QAbstractItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                   const QModelIndex& index) override;

    /// Where the cell's runs are drawn, if it fills `box`.
    static RunBars stripOf(const Cell& cell, const QRect& box, Instant now);
};

} // namespace solocron::ui
