#pragma once

#include "ui/models/tables/attention_model.h"
#include "ui/models/tables/chain_model.h"
#include "ui/widgets/table/cell_delegate.h"

/// First columns that draw how the rows hang together, in a gutter before the cell.
namespace solocron::ui {

/// A dot for each job of a chain, in the colour of its outcome, with lines to the jobs that it runs after.
class ChainGraph : public CellDelegate {
public:
    ChainGraph(const ChainModel& model, QObject* parent) : CellDelegate(parent), model_(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    const ChainModel& model_;
};

/// Sets the jobs that a cause holds up in from the margin.
class CauseTree : public CellDelegate {
public:
    CauseTree(const AttentionModel& model, QObject* parent) : CellDelegate(parent), model_(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    const AttentionModel& model_;
};

} // namespace solocron::ui
