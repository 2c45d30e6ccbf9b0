#pragma once

#include "ui/models/summary/tenure.h"
#include "ui/widgets/table/cell_delegate.h"

#include <QWidget>

namespace solocron::ui {

/// Gives each holder a colour of its own, in the order in which they are met, and shows them as a key.
class HolderLegend : public QWidget {
public:
    HolderLegend();

    void add(const QString& holder);
    void clear();
    QColor colourOf(const QString& holder) const;
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {0, sizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QStringList holders_;
};

/// Paints who held each row's lock over the last minutes, with now at the right, under the cell's text.
class TenureStrip : public CellDelegate {
    Q_OBJECT

public:
    TenureStrip(const HolderLegend& legend, QObject* parent) : CellDelegate(parent), legend_(legend) {}

    /// By row key, and each row's oldest first.
    void setTenures(QHash<QString, std::vector<Tenure>> tenures) { tenures_ = std::move(tenures); }
    std::vector<Tenure> tenuresOf(const QString& key) const { return tenures_.value(key); }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                   const QModelIndex& index) override;
    bool editorEvent(QEvent* event, QAbstractItemModel* model, const QStyleOptionViewItem& option,
                     const QModelIndex& index) override;

Q_SIGNALS:
    void runChosen(const solocron::Run& run);

private:
    struct Placed {
        const Tenure* tenure;
        QRectF box;
    };

    std::vector<Placed> place(const QRect& cell, const QModelIndex& index) const;
    const Tenure* tenureAt(const QPointF& point, const QRect& cell, const QModelIndex& index) const;

    const HolderLegend& legend_;
    QHash<QString, std::vector<Tenure>> tenures_;
};

} // namespace solocron::ui
